import type { TableOptions } from "../table/options";
import { timeWriter, type TimeWriter } from "../table/time-style";
import { guarded, toCsv } from "../table/write-csv";
import type { Change, Outlier, Scope } from "./history";
import type { LogRole } from "./logs";
import { isAll } from "./scopes";

export type LogKind = "changelog" | "outliers";
export type LogEntry = Change | Outlier;
export type LogRow = Readonly<Partial<Record<LogRole, string>>>;

const COLUMNS: Readonly<Record<LogKind, readonly LogRole[]>> = {
  changelog: ["date", "cluster", "node", "type", "description"],
  outliers: ["date", "cluster", "node", "jobid", "description"],
};

/** A whole log, with its header. `timeZone` is the one that it will be read with. */
export function logCsv(
  kind: LogKind,
  entries: readonly LogEntry[],
  options: TableOptions = {},
): string {
  const writeTime = timeWriter([], options);
  return toCsv(
    COLUMNS[kind],
    entries.flatMap(splitEntry).map((entry) => logRow(entry, writeTime)),
  );
}

/** An entry for each row that it takes: a name with a list's separator in it needs its own. */
export function splitEntry(entry: LogEntry): LogEntry[] {
  return splitScope(entry.clusters, /[/,;]/).flatMap((clusters) =>
    splitScope(entry.nodes, /[/;]/).map((nodes) => ({ ...entry, clusters, nodes })),
  );
}

export function logRow(entry: LogEntry, writeTime: TimeWriter): LogRow {
  const isOutlier = "jobid" in entry;
  return {
    date: entry.time === undefined ? "" : writeTime(entry.time, isOutlier),
    cluster: scopeCell(entry.clusters),
    node: scopeCell(entry.nodes),
    ...(isOutlier ? { jobid: entry.jobid } : { type: oneLine(entry.type) }),
    description: oneLine(entry.description),
  };
}

function splitScope(scope: Scope, separator: RegExp): Scope[] {
  if (scope === "all") return [scope];
  const alone = scope.filter((name) => separator.test(name)).map((name) => [name]);
  const together = scope.filter((name) => !separator.test(name));
  return together.length > 0 ? [together, ...alone] : alone;
}

function scopeCell(scope: Scope): string {
  if (scope === "all") return scope;
  const cell = scope.join("/");
  // After a slash, `all` is a name and `=1` is no formula, and the list means the same.
  return isAll(cell) || guarded(cell) !== cell ? `/${cell}` : cell;
}

/** A line an entry keeps a log easy to search and to compare. */
function oneLine(text: string): string {
  return guarded(text.replace(/\p{Cc}+/gu, " ").trim());
}
