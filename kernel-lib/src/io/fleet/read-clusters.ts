import { compareNaturally } from "../../core/names";
import type { Table } from "../../core/table/table";
import { wasRun, type History } from "../../fleet/history/history";
import { describeLoad } from "../../fleet/history/load-report";
import {
  contentsOf,
  nothingSelected,
  refuseEmptyMetrics,
  selectedHistory,
} from "../../fleet/history/selected-history";
import { selectionOf, type Selection } from "../../fleet/history/selection";
import { parquetFileAt } from "../duckdb/parquet";
import { isLocation } from "../tables/read-tables";
import { historyFiles } from "./history-files";
import { followLoad } from "./load-progress";
import {
  checkReadOptions,
  readLogs,
  readMeasurements,
  readWatchedHistory,
  type HistorySource,
  type ReadOptions,
} from "./read-history";

/** Cells are trimmed, so no row is of this cluster, and reading it gives only the others' names. */
const NO_CLUSTER = " ";

/**
 * Yields a history for each cluster, in natural order. Of Parquet files, only one cluster is in
 * memory at a time.
 *
 * @example
 * for await (const history of readClusters("archive/", { metrics: ["power"] })) {
 *   console.log(detect(history, { metric: "power" }).summary());
 * }
 */
export async function* readClusters(
  source: HistorySource,
  options: ReadOptions = {},
): AsyncIterable<History> {
  checkReadOptions(options);
  const selection = selectionOf(options);
  const files = await historyFiles(source, options);
  const read = (part: Selection): Promise<Table[]> =>
    followLoad(options, (followed) => readMeasurements(files.measurements, part, followed));
  const logs = await readLogs(files, options);
  const isInParts = selection.clusters?.length !== 1 && isAllParquet(files.measurements);
  const first = await read(isInParts ? { ...selection, clusters: [NO_CLUSTER] } : selection);
  const { clusters } = contentsOf(first, options);
  // Files with no cluster column have been read whole.
  const isRead = !isInParts || first.some(({ length }) => length > 0);
  const historyOf = async (cluster: string): Promise<History | undefined> => {
    const part = { ...selection, clusters: [cluster] };
    const measurements = isRead ? first : await read(part);
    return selectedHistory({ ...logs, measurements }, part, options);
  };

  let measured: string[] | undefined;
  for (const cluster of [...new Set(selection.clusters ?? clusters)].sort(compareNaturally)) {
    const history = await historyOf(cluster);
    if (!history) continue;
    measured = [...(measured ?? []), ...history.metrics.filter(wasRun).map(({ name }) => name)];
    if (options.verbose) console.error(describeLoad(history));
    yield history;
  }
  if (!measured) throw nothingSelected();
  refuseEmptyMetrics(selection, measured);
}

/** Yields one history, or one for each cluster of Parquet files, which may not fit in memory. */
export async function* readInParts(
  source: HistorySource,
  options: ReadOptions,
): AsyncIterable<History> {
  const files = await historyFiles(source, options);
  if (isAllParquet(files.measurements)) yield* readClusters(source, options);
  else yield await readWatchedHistory(source, options, undefined, files);
}

/** Whether `readInParts` may yet find a fault after it has yielded a history. */
export async function isReadInParts(source: HistorySource, options: ReadOptions): Promise<boolean> {
  return isAllParquet((await historyFiles(source, options)).measurements);
}

function isAllParquet(files: unknown): boolean {
  if (!Array.isArray(files) || files.length === 0) return false;
  return files.every((file) => isLocation(file) && parquetFileAt(file) !== undefined);
}
