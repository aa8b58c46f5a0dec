// A run that crashes has no figures, so it does not say which metrics it has failed. The other runs
// of its test do, though they are often in another file: the crash itself changes the log's header.

import { quote } from "../../../error";
import { compareNaturally } from "../../../names";
import { fromEpoch, parseTime } from "../../../time/parse";
import type { Zone } from "../../../time/zones";
import type { Figure, Run } from "./run";
import type { Amend } from "./run-list";

/** Stands for the metrics of a test that has never given one. */
const UNKNOWN_FIGURE: Figure = { name: "result", value: "", unit: "" };
const TESTS_NAMED = 5;

export const NO_FIGURES = "no performance variable";

/** What the runs of a test, on one partition and in one environment, have in common. */
interface Known {
  readonly names: Set<string>;
  readonly working: Run[];
  hasNodes: boolean;
  lastWorked?: number;
}

const testOf = ({ system, test }: Run): string => `${system}\n${test}`;
const caseOf = (run: Run): string => `${testOf(run)}\n${run.partition}\n${run.environment}`;

/** Gives each failed run the metrics of its test, and leaves out the other runs that have none. */
export function placeCrashes(
  runs: readonly Run[],
  zone: Zone,
): { amend: Amend; warnings: string[] } {
  const known = new Map<string, Known>();
  const knownAs = (key: string): Known => {
    const found = known.get(key) ?? { names: new Set(), working: [], hasNodes: false };
    known.set(key, found);
    return found;
  };
  const failed = runs.filter(({ failure }) => failure !== "");
  for (const run of failed.length > 0 ? runs : []) {
    const own = knownAs(caseOf(run));
    for (const { name } of run.figures) {
      own.names.add(name);
      knownAs(testOf(run)).names.add(name);
    }
    own.hasNodes ||= run.nodelist !== "";
    if (run.failure === "") own.working.push(run);
  }

  const timeOf = ({ time }: Run): number =>
    /^[\d.]+$/.test(time) ? fromEpoch(Number(time)) : parseTime(time, zone).dmy;
  const namesOf = (run: Run): string[] => {
    const { names } = knownAs(caseOf(run));
    return [...(names.size > 0 ? names : knownAs(testOf(run)).names)];
  };
  // In a series that no working run is part of, nothing could ever clear a failure.
  const isOver = (run: Run): boolean => {
    const own = knownAs(caseOf(run));
    if (own.names.size > 0 && (run.nodelist !== "" || !own.hasNodes)) return false;
    own.lastWorked ??= own.working.reduce((last, one) => Math.max(last, timeOf(one)), -Infinity);
    return own.lastWorked > timeOf(run);
  };

  const amend: Amend = (run) => {
    if (run.failure === "") return run.figures.length > 0 ? run : NO_FIGURES;
    if (run.figures.some(({ value }) => value !== "")) return run;
    if (isOver(run)) return "failed with no node or no metric, and has worked since";
    if (run.figures.length > 0) return run;
    const figures = namesOf(run).map((name) => ({ ...UNKNOWN_FIGURE, name }));
    return { ...run, figures: figures.length > 0 ? figures : [UNKNOWN_FIGURE] };
  };
  const nameless = failed.filter((run) => namesOf(run).length === 0 && !isOver(run));
  return { amend, warnings: nameless.length > 0 ? [describe(nameless)] : [] };
}

function describe(nameless: readonly Run[]): string {
  const tests = [...new Set(nameless.map(({ test }) => test))].sort(compareNaturally);
  const more = tests.length > TESTS_NAMED ? ` and ${tests.length - TESTS_NAMED} more` : "";
  return (
    `ReFrame failed ${tests
      .slice(0, TESTS_NAMED)
      .map((test) => quote(test))
      .join(", ")}${more}. ` +
    `No run that was read names their metrics, so these are failed runs of the metric "result".`
  );
}
