import type { TableOptions } from "../../core/table/options";
import { timeWriter, type TimeWriter } from "../../core/table/time-style";
import { guarded, toCsv } from "../../core/table/write-csv";
import { appliesTo, type Change, type History, type Outlier, type Scope } from "../history/history";
import type { LogRole } from "../history/read-logs";
import { isAll } from "../history/scopes";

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
  const names = new Set(entries.flatMap(({ clusters, nodes }) => [clusters, nodes].flat()));
  return toCsv(
    COLUMNS[kind],
    entries.flatMap(splitEntry).map((entry) => logRow(entry, writeTime, names)),
  );
}

/** An entry for each row that it takes: a name with a list's separator in it needs its own. */
export function splitEntry(entry: LogEntry): LogEntry[] {
  return splitScope(entry.clusters, /[/,;]/).flatMap((clusters) =>
    splitScope(entry.nodes, /[/;]/).map((nodes) => ({ ...entry, clusters, nodes })),
  );
}

/** `names` are those of the measurements, which a list must not be mistaken for. */
export function logRow(
  entry: LogEntry,
  writeTime: TimeWriter,
  names?: ReadonlySet<string>,
): LogRow {
  const isOutlier = "jobid" in entry;
  return {
    date: entry.time === undefined ? "" : writeTime(entry.time, isOutlier),
    cluster: scopeCell(entry.clusters, names),
    node: scopeCell(entry.nodes, names),
    ...(isOutlier ? { jobid: entry.jobid } : { type: oneLine(entry.type) }),
    description: oneLine(entry.description),
  };
}

/** An outlier that has no time gets that of its job, if the history has the job. */
export function dated(entry: LogEntry, history: History): LogEntry {
  if (entry.time !== undefined || !("jobid" in entry)) return entry;
  const job = history.jobids.indexOf(entry.jobid);
  for (const series of history.series.filter((one) => appliesTo(entry, one))) {
    const at = history.job.subarray(series.start, series.end).indexOf(job);
    if (at >= 0) return { ...entry, time: history.time[series.start + at] };
  }
  return entry;
}

function splitScope(scope: Scope, separator: RegExp): Scope[] {
  if (scope === "all") return [scope];
  const alone = scope.filter((name) => separator.test(name)).map((name) => [name]);
  const together = scope.filter((name) => !separator.test(name));
  return together.length > 0 ? [together, ...alone] : alone;
}

function scopeCell(scope: Scope, names?: ReadonlySet<string>): string {
  if (scope === "all") return scope;
  const cell = scope.join("/");
  const spellsName = scope.length > 1 && names?.has(cell) === true;
  // After a slash, `all` is a name and `=1` is no formula, and the list means the same.
  return spellsName || isAll(cell) || guarded(cell) !== cell ? `/${cell}` : cell;
}

/** A line an entry keeps a log easy to search and to compare. */
function oneLine(text: string): string {
  return guarded(text.replace(/\p{Cc}+/gu, " ").trim());
}
