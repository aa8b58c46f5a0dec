import path from "node:path";
import { atPlace } from "../../core/error";
import { theOption } from "../../core/options";
import { expand, identityOf, tablesAmong } from "../files/expand";
import { unreadRotations } from "../files/rotated";
import type { PrometheusRange } from "../tables/queries";
import { isLocation, type Source } from "../tables/read-tables";

const LOG_NAMES: Readonly<Record<Log, RegExp>> = {
  changelog: /(?<![a-z])change(?:s|[_ -]?log)(?![a-z])/i,
  outliers: /(?<![a-z])outlier(?:s|[_ -]?log)(?![a-z])/i,
};
/** Triage writes such a file beside the logs. It has a changelog's columns, but is no input here. */
const DISMISSALS = /dismissed[_ -]?incidents/i;
type Log = "changelog" | "outliers";

export interface HistoryFiles extends Record<Log, Source> {
  readonly measurements: Source | PrometheusRange;
  readonly warnings: readonly string[];
}

/** Lists folders and globs, where the measurements may lie side by side with their logs. */
export async function historyFiles(
  source: Source | PrometheusRange,
  logs: Partial<Record<Log, Source>>,
): Promise<HistoryFiles> {
  // To list a large folder takes seconds.
  const hasLogs = [logs.changelog ?? [], logs.outliers ?? []].flat().length > 0;
  const beside = identitiesOf(hasLogs ? await listed(source, (files) => [...files]) : []);
  const filesOfLog = (log: Log): Promise<Source> =>
    listed(logs[log] ?? [], (files) => {
      const named = files.filter((file) => logOf(file) === log);
      // Measurements have a log's columns too, so beside them only the name tells a log.
      if (named.length > 0 || files.some((file) => beside.has(identityOf(file)))) return named;
      return files.filter((file) => logOf(file) === undefined);
    });
  const changelog = await filesOfLog("changelog");
  const outliers = await filesOfLog("outliers");
  const given = identitiesOf(changelog, outliers);

  const warnings: string[] = [];
  const isMeasurements = (file: string): boolean => {
    const log = logOf(file);
    // One workbook may hold all three tables.
    if (hasLogs && given.has(identityOf(file))) return !log && /\.xlsx$/i.test(file);
    if (!log) return true;
    const remedy = `To use it, give it in ${theOption(log)}.`;
    warnings.push(atPlace({ file }, `This has the name of a log, and was left out. ${remedy}`));
    return false;
  };
  const measurements = await listed(source, (files) => files.filter(isMeasurements));
  if (Array.isArray(measurements) && measurements.every(isLocation))
    warnings.push(...unreadRotations(measurements));
  if (hasLogs && Array.isArray(measurements) && measurements.every(isLocation)) {
    // A shell expands `*.csv` itself, logs included.
    const others = measurements.filter(
      (file) =>
        !isDismissals(String(file)) &&
        (!given.has(identityOf(file)) || isMeasurements(String(file))),
    );
    if (others.length > 0) return { measurements: others, changelog, outliers, warnings };
  }
  return { measurements, changelog, outliers, warnings };
}

function identitiesOf(...sources: unknown[]): Set<string> {
  return new Set(sources.flat().filter(isLocation).map(identityOf));
}

function isDismissals(file: string): boolean {
  return DISMISSALS.test(path.basename(file));
}

function logOf(file: string): Log | undefined {
  const logs = Object.keys(LOG_NAMES) as Log[];
  return logs.find((log) => LOG_NAMES[log].test(path.basename(file)));
}

/** Rows, and what is no source at all, are left for the reader. */
async function listed<Given>(
  source: Given,
  narrow: (files: readonly string[]) => string[],
): Promise<Given | Source> {
  const items: unknown = isLocation(source) ? [source] : source;
  if (!Array.isArray(items) || !items.every(isLocation) || items.includes("")) return source;
  return expand(items, tablesAmong, (files) => narrow(files.filter((file) => !isDismissals(file))));
}
