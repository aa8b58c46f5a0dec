import { Uint8ArrayList } from "uint8arraylist";
import { FleetlensError, quote } from "../../core/error";
import { encode } from "../../core/table/encode";
import type { ValueColumn } from "../../core/table/table";
import { toCsvLine } from "../../core/table/write-csv";
import type { Scope, Series } from "../history/history";
import { LogWarnings } from "../history/log-warnings";
import type { LogRole } from "../history/read-logs";
import { ScopeResolver } from "../history/scopes";
import {
  cellsOf,
  dialectOf,
  readLog,
  readLogText,
  type LogDialect,
  type LogTarget,
} from "./dialect";
import { logRow, type LogEntry } from "./rows";

/**
 * A log's bytes with rows added in its dialect, once they are known to read back as these entries.
 * `series` are those that the log is read against; by default, those that the entries name.
 */
export function appendedLog(
  target: LogTarget,
  before: Uint8Array,
  entries: readonly LogEntry[],
  series: readonly Series[] = entries.flatMap(seriesNamed),
): Uint8Array {
  const dialect = dialectOf(target, before);
  const { roles, separator, lineEnd, endsInLineEnd } = dialect;
  for (const entry of entries) checkFits(target, entry, dialect, series);
  const names = new Set(series.flatMap(({ cluster, node }) => [cluster, node]));
  const rows = entries.map((entry) => {
    const row = logRow(entry, dialect.writeTime, names);
    return roles.map((role) => (role && row[role]) ?? "");
  });
  const text = rows
    .map((cells) => toCsvLine(cells, separator, ""))
    .map((line) => (endsInLineEnd ? line + lineEnd : lineEnd + line))
    .join("");
  const after = new Uint8ArrayList(before, encode(text, dialect.encoding, target.file)).slice();
  checkReadBack(target, after, dialect, { entries, rows, series });
  return after;
}

function seriesNamed({ clusters, nodes }: LogEntry): Series[] {
  return (clusters === "all" ? [""] : clusters).flatMap((cluster) =>
    (nodes === "all" ? [""] : nodes).map((node) => ({ cluster, node, cpu: "", start: 0, end: 0 })),
  );
}

function checkFits(
  { file, kind }: LogTarget,
  entry: LogEntry,
  { roles }: LogDialect,
  series: readonly Series[],
): void {
  const refuse = (cause: string): never => {
    throw new FleetlensError(`${cause} Nothing was written.`, { file });
  };
  const { clusters, nodes, description, time } = entry;
  if ("jobid" in entry !== (kind === "outliers")) {
    refuse("A change belongs in the changelog, and an outlier in the outlier log.");
  }
  if (clusters.length === 0 || nodes.length === 0) refuse("An entry needs a cluster and a node.");
  if (Number.isNaN(new Date(time ?? ("jobid" in entry ? 0 : NaN)).getTime()))
    refuse("An entry has no valid date.");
  if (!roles.includes("description") && description.trim() !== "") {
    refuse('The log has no column for the description. Add one named "description".');
  }
  if (roles.includes("cluster") || clusters === "all") return;
  if (series.some(({ cluster }) => !clusters.includes(cluster))) {
    refuse('The entry would apply to every cluster. Add a column named "cluster".');
  }
}

interface Added {
  readonly entries: readonly LogEntry[];
  readonly rows: readonly (readonly string[])[];
  readonly series: readonly Series[];
}

function checkReadBack(
  target: LogTarget,
  bytes: Uint8Array,
  { roles, rowCount }: LogDialect,
  { entries, rows, series }: Added,
): void {
  const { file } = target;
  const refuse = (what: string): never => {
    throw new FleetlensError(
      `${what} would not be read back as meant, so nothing was written. Add the entry by hand.`,
      { file },
    );
  };
  const table = readLog(target, bytes);
  if (table.length !== rowCount + rows.length) refuse("The last rows");
  const typed = readLogText(target, bytes);
  // With skipBadRows, this reading keeps rows that the other leaves out.
  const columns = roles.map((_, column) =>
    cellsOf(typed, column).slice(typed.length - rows.length),
  );
  const scopes = new ScopeResolver(series, false, new LogWarnings());

  entries.forEach((entry, index) => {
    const cell = (role: LogRole): string => rows[index][roles.indexOf(role)];
    const garbled = rows[index].find((text, column) => columns[column][index] !== text);
    if (garbled !== undefined) refuse(quote(garbled));
    const hasCluster = roles.includes("cluster");
    const read = scopes.resolve(hasCluster ? cell("cluster") : "all", cell("node"), { file });
    if (hasCluster && !isSame(read.clusters, entry.clusters))
      refuse(`The cluster ${quote(cell("cluster"))}`);
    if (!isSame(read.nodes, entry.nodes)) refuse(`The node ${quote(cell("node"))}`);
    if ("jobid" in entry) return;
    const { values } = table.columns[roles.indexOf("date")] as ValueColumn;
    if (values[rowCount + index] !== entry.time) refuse(`The date ${quote(cell("date"))}`);
  });
}

function isSame(a: Scope, b: Scope): boolean {
  if (a === "all" || b === "all") return a === b;
  const names = new Set(a);
  return names.size === new Set(b).size && b.every((name) => names.has(name));
}
