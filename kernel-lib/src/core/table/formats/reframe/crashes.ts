// A run that crashes has no figures, so it does not say which metrics it has failed. The other runs
// of its test do, though they are often in another file: the crash itself changes the log's header.

import { max } from "d3-array";
import { quote } from "../../../error";
import { compareNaturally } from "../../../names";
import type { Zone } from "../../../time/zones";
import { NO_ALL_CLEAR } from "../../bad-rows";
import { completeFailures } from "./partial-failures";
import { caseOf, RETIRED_AFTER_MS, testOf, timeOf, type Figure, type Run } from "./run";
import type { Amend } from "./run-list";

/** Stands for the metrics of a test that has never given one. */
const UNKNOWN_FIGURE: Figure = { name: "result", value: "", unit: "" };
const TESTS_NAMED = 5;

export const NO_FIGURES = "no performance variable";

/** What the runs of a test, on one partition and in one environment, have in common. */
interface Known {
  readonly names: Set<string>;
  readonly working: Run[];
  /** Whether any run with values names its nodes. Absent if there is no such run. */
  hasNodes?: boolean;
  lastWorked?: number;
}

const hasValues = ({ figures }: Run): boolean => figures.some(({ value }) => value !== "");

/** Gives each failed run the metrics of its test, and leaves out the other runs that have none. */
export function placeCrashes(
  runs: readonly Run[],
  zone: Zone,
): { amend: Amend; warnings: string[] } {
  const known = new Map<string, Known>();
  const knownAs = (key: string): Known => {
    const found = known.get(key) ?? { names: new Set(), working: [] };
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
    if (run.failure === "") own.working.push(run);
    if (hasValues(run)) own.hasNodes ||= run.nodelist !== "";
  }

  const latestOf = (some: readonly Run[]): number =>
    max(some, (run) => timeOf(run, zone)) ?? -Infinity;
  const namesOf = (run: Run): string[] => {
    const { names } = knownAs(caseOf(run));
    return [...(names.size > 0 ? names : knownAs(testOf(run)).names)];
  };
  // In a series that no working run is part of, nothing could ever clear a failure.
  const isOver = (run: Run): boolean => {
    const own = knownAs(caseOf(run));
    if (own.names.size > 0 && (run.nodelist !== "" || !own.hasNodes)) return false;
    own.lastWorked ??= latestOf(own.working);
    return own.lastWorked > timeOf(run, zone);
  };

  const complete = completeFailures(runs, zone);
  const amend: Amend = (found) => {
    const run = complete(found);
    if (run.failure === "") return run.figures.length > 0 ? run : NO_FIGURES;
    if (hasValues(run)) return run;
    if (isOver(run)) return "failed with no node or no metric, and has worked since";
    // A report names the nodes of a crash, where the log of the test's other runs may name none.
    const nodelist = knownAs(caseOf(run)).hasNodes === false ? "" : run.nodelist;
    const named = namesOf(run).map((name) => ({ ...UNKNOWN_FIGURE, name }));
    const figures = [run.figures, named].find(({ length }) => length > 0) ?? [UNKNOWN_FIGURE];
    return { ...run, nodelist, figures };
  };
  const nameless = failed.filter((run) => namesOf(run).length === 0 && !isOver(run));
  if (nameless.length === 0) return { amend, warnings: [] };
  const isCurrent = latestOf(runs) - latestOf(nameless) < RETIRED_AFTER_MS;
  return { amend, warnings: [describe(nameless, isCurrent)] };
}

function describe(nameless: readonly Run[], isCurrent: boolean): string {
  const tests = [...new Set(nameless.map(({ test }) => test))].sort(compareNaturally);
  const named = tests.slice(0, TESTS_NAMED).map((test) => quote(test));
  const more = tests.length > TESTS_NAMED ? ` and ${tests.length - TESTS_NAMED} more` : "";
  return (
    `ReFrame failed ${named.join(", ")}${more}. ` +
    `No run that was read names their metrics, so these are failed runs of the metric "result".` +
    (isCurrent ? ` They may be tests of any metric, ${NO_ALL_CLEAR}` : "")
  );
}
