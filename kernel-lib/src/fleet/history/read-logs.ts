import { quote, type Place } from "../../core/error";
import { formatNodeList } from "../../core/node-list";
import { refuseOtherKinds } from "../../core/table/file-looks";
import { withListsAsText } from "../../core/table/read-objects";
import { Roles } from "../../core/table/roles";
import type { ColumnKind, Layout, Table, ValueColumn } from "../../core/table/table";
import { readTimeText } from "../../core/time/option";
import { fromEpoch } from "../../core/time/parse";
import type { Arrangement } from "./arrange";
import type { Change, Outlier } from "./history";
import type { LogWarnings } from "./log-warnings";
import { USUAL_NAMES, type HistoryOptions } from "./options";
import { textColumn } from "./part";
import { jobAt } from "./row-keys";
import type { ScopeResolver } from "./scopes";

export type LogRole = "date" | "cluster" | "node" | "jobid" | "type" | "description";

const NAMES: Readonly<Record<LogRole, readonly string[]>> = {
  date: ["date", ...USUAL_NAMES.time.filter((name) => name !== "date")],
  cluster: [...USUAL_NAMES.cluster, "clusters"],
  node: [...USUAL_NAMES.node, "nodes", "hosts", "nodelist"],
  jobid: USUAL_NAMES.jobid,
  type: ["type"],
  description: ["description"],
};

const roles = new Roles<LogRole>({
  names: NAMES,
  remedy: (role) => `Rename the columns so that just one is ${quote(role)}.`,
});

/** Lets a log be given as the entries of another history, or with arrays of nodes. */
function adapt(row: object): object {
  // A `Change` counts milliseconds, which before 1973 would pass for seconds.
  const isChange =
    "nodes" in row && "clusters" in row && "time" in row && typeof row.time === "number";
  return withListsAsText(
    isChange ? { ...row, time: new Date(Number(row.time)) } : row,
    formatNodeList,
  );
}

// The node column is required: were it misnamed, every entry would apply to every node.
function logLayout(required: LogRole, kinds: Partial<Record<LogRole, ColumnKind>>): Layout {
  const layout: Layout = {
    recognises: (name) => roles.recognises(name),
    refuseKnown: (file, start) => refuseOtherKinds(file, start, layout),
    adapt,
    hasSparseDates: true,
    headerIfEmpty: [required, "node"],
    plan(header, place) {
      for (const role of [required, "node" as const]) roles.require(role, header, place);
      const plan = header.map((): ColumnKind => "skip");
      for (const [role, kind] of Object.entries(kinds)) {
        const column = roles.find(role as LogRole, header, place);
        if (column !== undefined) plan[column] = kind;
      }
      return plan;
    },
  };
  return layout;
}

const SHARED = { cluster: "name", node: "name", description: "text" } as const;
export const changelogLayout: Layout = logLayout("date", { ...SHARED, date: "time", type: "text" });
export const outlierLayout: Layout = logLayout("jobid", { ...SHARED, jobid: "name" });

export function logRoleOf({ header }: Pick<Table, "header">, column: number): LogRole | undefined {
  const all = Object.keys(NAMES) as LogRole[];
  return all.find((role) => roles.candidates(role, header, {}).includes(column));
}

type Jobs = Pick<Arrangement, "series" | "job" | "jobids">;

interface Entry {
  readonly row: number;
  readonly place: Place;
  readonly cell: (role: LogRole, fallback?: string) => string;
}

function entriesOf(table: Table): Entry[] {
  const columns = new Map<LogRole, ReturnType<typeof textColumn>>();
  return Array.from({ length: table.length }, (_, row) => ({
    row,
    place: table.placeOf(row),
    cell(role, fallback = "") {
      const column =
        columns.get(role) ?? textColumn(table, roles.find(role, table.header, {}), fallback);
      columns.set(role, column);
      return column.texts[column.codes[row]];
    },
  }));
}

export function changesOf(tables: readonly Table[], scopes: ScopeResolver): Change[] {
  const changes = tables.flatMap((table) => changesInRows(table, scopes));
  return distinct(changes).sort((a, b) => a.time - b.time);
}

/** One for each row, in the table's order. */
export function changesInRows(table: Table, scopes: ScopeResolver): Change[] {
  const times = table.columns[roles.require("date", table.header, {})] as ValueColumn;
  return entriesOf(table).map(({ row, place, cell }) => ({
    time: times.values[row],
    ...scopes.resolve(cell("cluster", "all"), cell("node"), place),
    type: cell("type"),
    description: cell("description"),
  }));
}

export function outliersOf(
  tables: readonly Table[],
  scopes: ScopeResolver,
  measurements: Jobs,
  options: HistoryOptions,
  warnings: LogWarnings,
): Outlier[] {
  if (tables.length === 0) return [];
  const jobs = jobsByCluster(measurements);
  const outliers = tables.flatMap(entriesOf).map(({ place, cell }) => {
    const scope = scopes.resolve(cell("cluster", "all"), cell("node"), place);
    const loaded = scopes.loaded(scope.clusters);
    const typed = cell("jobid");
    // Where measurements have no job column, the log gives their time, in any format.
    const asTimes = [readTimeText(typed, options), fromEpoch(Number(typed))]
      .filter(Number.isFinite)
      .map(jobAt);
    // Spreadsheets and pandas rewrite 108 as 1.08E+02 or 108.0.
    const number = Number(typed.normalize("NFKC"));
    const asNumbers = Number.isSafeInteger(number) ? [`${number}`, `${number}.0`] : [];
    const jobid = [typed, ...asNumbers, ...asTimes].find((spelling) =>
      loaded.some((cluster) => jobs.get(cluster)?.has(spelling)),
    );
    if (jobid === undefined && loaded.length > 0 && scopes.isWhole(scope.clusters)) {
      warnings.add("job", place, `No measurement is of job ${quote(typed)}.`);
    }
    return { ...scope, jobid: jobid ?? typed, description: cell("description") };
  });
  return distinct(outliers);
}

function jobsByCluster({ series, job, jobids }: Jobs): Map<string, Set<string>> {
  const jobs = new Map<string, Set<string>>();
  const lastSeenIn = new Array<Set<string> | undefined>(jobids.length).fill(undefined);
  for (const { cluster, start, end } of series) {
    const ofCluster = jobs.get(cluster) ?? new Set();
    jobs.set(cluster, ofCluster);
    for (let row = start; row < end; row++) {
      if (lastSeenIn[job[row]] !== ofCluster)
        lastSeenIn[job[row]] = ofCluster.add(jobids[job[row]]);
    }
  }
  return jobs;
}

function distinct<T>(entries: readonly T[]): T[] {
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
}
