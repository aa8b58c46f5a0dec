import { formatNodeList } from "../../core/node-list";
import type { TableOptions } from "../../core/table/options";
import { timeWriter, type TimeWriter } from "../../core/table/time-style";
import { guarded, toCsv } from "../../core/table/write-csv";
import { appliesTo, type Change, type History, type Outlier, type Scope } from "../history/history";
import type { LogRole } from "../history/read-logs";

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
    entries.map((entry) => logRow(entry, writeTime, names)),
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

function scopeCell(scope: Scope, names?: ReadonlySet<string>): string {
  if (scope === "all") return scope;
  const cell = formatNodeList(scope);
  // A cell that is some node's whole name is read as that. After a slash it is a list again.
  return names?.has(cell) && cell !== scope[0] ? `/${cell}` : cell;
}

/** A line an entry keeps a log easy to search and to compare. */
function oneLine(text: string): string {
  return guarded(text.replace(/\p{Cc}+/gu, " ").trim());
}
