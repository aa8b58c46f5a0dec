import { group } from "d3-array";
import { atPlace } from "../../../error";
import { countOf } from "../../../format";
import { zoneNamed } from "../../../time/zones";
import type { Table } from "../../table";
import { NO_FIGURES, placeCrashes } from "./crashes";
import type { Run } from "./run";
import type { RunList, Storage } from "./run-list";
import { settleUnits } from "./units";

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
  const lists = tables.flatMap(({ columns }) => sources.get(columns)?.list ?? []);
  if (lists.length === 0) return [...tables];
  const located = locator(lists);
  const units = settleUnits(lists.flatMap(({ runs }) => runs));
  const settled = (list: RunList, run: Run): Run => units.amend(located(list, run));
  const crashes = placeCrashes(
    lists.flatMap((list) => list.runs.map((run) => settled(list, run))),
    zoneNamed(lists[0].options.timeZone),
  );
  const shared = [...units.warnings, ...crashes.warnings];
  return tables.map((table) => {
    const source = sources.get(table.columns);
    if (!source) return table;
    const { list, storage } = source;
    const own = list.toTable(storage, (run) => crashes.amend(settled(list, run)));
    const warnings = [...own.warnings, ...unmeasured(own), ...shared.splice(0)];
    return { ...own, origin: table.origin, warnings };
  });
}

/** A report lists tests that measure nothing as a matter of course, but a log should not. */
function unmeasured({ name, leftOut, origin, length }: Table): string[] {
  const count = leftOut?.get(NO_FIGURES);
  const isLog = origin?.separator !== undefined;
  if (!count || (!isLog && length > 0)) return [];
  const remedy = isLog ? " With check_perf_var in its format, ReFrame 4 needs perflog_compat." : "";
  return [
    atPlace({ file: name }, `Left out ${countOf(count, "run")} with ${NO_FIGURES}.${remedy}`),
  ];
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
