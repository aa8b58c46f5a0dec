import { group } from "d3-array";
import { atPlace } from "../../../error";
import { countOf, formatCount } from "../../../format";
import { zoneNamed } from "../../../time/zones";
import { NO_ALL_CLEAR } from "../../bad-rows";
import type { Table } from "../../table";
import { openAborts } from "./aborts";
import { settleCopies } from "./copies";
import { NO_FIGURES, placeCrashes } from "./crashes";
import type { Run } from "./run";
import type { RunList, Storage } from "./run-list";
import { settleUnits } from "./units";

export const REPORT = "ReFrame report";
export const ABORTED = "aborted";
const COPY = "also in a log";

interface Source {
  readonly list: RunList;
  readonly storage: Storage;
}

/** By a table's `columns`, which its copies share. */
const sources = new WeakMap<Table["columns"], Source>();

/** A table with no rows yet, which `reconcile` replaces once all files are read. */
export function pendingTable(list: RunList, storage: Storage): Table {
  const table = list.toTable(storage, () => "not yet read");
  sources.set(table.columns, { list, storage });
  return table;
}

/** Makes the tables of ReFrame's files, each in the light of all the others. */
export function reconcile(tables: readonly Table[]): Table[] {
  const all = tables.flatMap(({ columns }) => sources.get(columns) ?? []);
  if (all.length === 0) return [...tables];
  const lists = all.map(({ list }) => list);
  const zone = zoneNamed(lists[0].options.timeZone);
  const runsOf = (isReport: boolean): Run[] =>
    all.flatMap(({ list, storage }) =>
      (storage.origin?.format === REPORT) === isReport ? list.runs : [],
    );
  const once = settleCopies(runsOf(true), runsOf(false), zone);
  const kept = ({ runs }: RunList): Run[] => runs.flatMap((run) => once(run) ?? []);
  const located = locator(lists);
  const units = settleUnits(lists.flatMap(kept));
  const settled = (list: RunList, run: Run): Run => units.amend(located(list, run));
  const crashes = placeCrashes(
    lists.flatMap((list) => kept(list).map((run) => settled(list, run))),
    zone,
  );
  const open = openAborts(
    lists.flatMap(({ aborted }) => aborted),
    lists.flatMap((list) => list.runs.map((run) => located(list, run))),
    zone,
  );
  const shared = [...units.warnings, ...crashes.warnings];
  return tables.map((table) => {
    const source = sources.get(table.columns);
    if (!source) return table;
    const { list, storage } = source;
    const own = list.toTable(storage, (found) => {
      const run = once(found);
      return run ? crashes.amend(settled(list, run)) : COPY;
    });
    const warnings = [
      ...own.warnings,
      ...unmeasured(own, list.runs.at(-1)),
      ...aborted(own, list.aborted.filter((run) => open.has(run)).length),
      ...shared.splice(0),
    ];
    return { ...own, origin: table.origin, warnings };
  });
}

/** A report lists tests that measure nothing as a matter of course, but a log should not. */
function unmeasured({ name, leftOut, origin, length }: Table, last?: Run): string[] {
  const count = leftOut?.get(NO_FIGURES);
  const isLog = origin?.separator !== undefined;
  if (!count || (!isLog && (length > 0 || leftOut?.has(COPY)))) return [];
  const remedy = isLog ? " With check_perf_var in its format, ReFrame 4 needs perflog_compat." : "";
  const isLast = isLog && last?.figures.length === 0 && last.failure === "";
  const outcome = isLast ? ` The latest run is among them, ${NO_ALL_CLEAR}` : "";
  const message = `Left out ${countOf(count, "run")} with ${NO_FIGURES}.${remedy}${outcome}`;
  return [atPlace({ file: name }, message)];
}

function aborted({ name, leftOut }: Table, open: number): string[] {
  const count = leftOut?.get(ABORTED);
  if (!count) return [];
  const message = `Left out ${countOf(count, "test case")} that ReFrame aborted.`;
  const outcome =
    open > 0 ? ` No later run makes up for ${formatCount(open)}, ${NO_ALL_CLEAR}` : "";
  return [atPlace({ file: name }, message + outcome)];
}

/** Where a format names no partition, only the folder keeps a test's partitions apart. */
function locator(lists: readonly RunList[]): (list: RunList, run: Run) => Run {
  const folders = new Map(
    lists.flatMap((list) => {
      const match = /perflogs[/\\]([^/\\]+)[/\\]([^/\\]+)[/\\][^/\\]+$/.exec(list.file);
      const isVague = match && list.runs.some(({ partition }) => partition === "");
      return isVague ? [[list, { system: match[1], partition: match[2] }] as const] : [];
    }),
  );
  const distinct = group(folders.values(), ({ system, partition }) => `${system}/${partition}`);
  return (list, run) =>
    distinct.size > 1 && run.partition === "" ? { ...run, ...folders.get(list) } : run;
}
