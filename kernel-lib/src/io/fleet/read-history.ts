import { aFunction, aNumber, checkValues, rule, trueOrFalse, type Rules } from "../../core/options";
import type { Layout, Table } from "../../core/table/table";
import type { HistoryTables } from "../../fleet/history/from-tables";
import { wasRun, type History } from "../../fleet/history/history";
import { describeLoad } from "../../fleet/history/load-report";
import { narrowed } from "../../fleet/history/narrow";
import { checkHistoryOptions, type HistoryOptions } from "../../fleet/history/options";
import { changelogLayout, outlierLayout } from "../../fleet/history/read-logs";
import { measurementLayout, reshaped } from "../../fleet/history/reshape";
import {
  nothingSelected,
  refuseEmptyMetrics,
  selectedHistory,
} from "../../fleet/history/selected-history";
import {
  SELECTION_OPTIONS,
  selectionOf,
  type Selection,
  type SelectionOptions,
} from "../../fleet/history/selection";
import type { FileProgress } from "../tables/format";
import { isPrometheusRange, type PrometheusRange } from "../tables/queries";
import { readTables, type Source, type Watcher } from "../tables/read-tables";
import { historyFiles, type HistoryFiles } from "./history-files";
import { followLoad } from "./load-progress";

export type HistorySource = Source | PrometheusRange;

export interface ReadOptions extends HistoryOptions, SelectionOptions {
  /** The dates from which nodes are expected to be at a new level. */
  readonly changelog?: Source;
  /** The jobs whose measurements are kept out of every reference. */
  readonly outliers?: Source;
  /** The sheet of the measurements, in a workbook where several could be. */
  readonly sheet?: string;
  /** The longest that one download may take. 300 by default. */
  readonly timeoutSeconds?: number;
  /** Stops the load, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Is told how far each file has come, instead of the notebook or the terminal. */
  readonly onProgress?: (progress: FileProgress) => void;
  /** Prints `describeLoad(history)` on standard error. */
  readonly verbose?: boolean;
}

const RULES: Rules = {
  timeoutSeconds: aNumber(
    "a number above 0 and up to 86400",
    (value) => value > 0 && value <= 86_400,
  ),
  signal: rule("an AbortSignal", (value) => value instanceof AbortSignal),
  onProgress: aFunction,
  verbose: trueOrFalse,
};

/** Reads measurements and their two logs. For notebooks, notebook/read-history.ts wraps this. */
export function readHistory(source: HistorySource, options: ReadOptions = {}): Promise<History> {
  return readWatchedHistory(source, options);
}

export async function readWatchedHistory(
  source: HistorySource,
  options: ReadOptions,
  watcherOf?: (what: string) => Watcher,
  files?: HistoryFiles,
): Promise<History> {
  checkReadOptions(options);
  const history = await followLoad(options, (followed) => load(source, followed, watcherOf, files));
  if (options.verbose) console.error(describeLoad(history));
  return history;
}

export function checkReadOptions(options: ReadOptions): void {
  checkHistoryOptions(options, [...SELECTION_OPTIONS, ...Object.keys(RULES), "sheet"]);
  checkValues(options, RULES);
}

async function load(
  source: HistorySource,
  options: ReadOptions,
  watcherOf?: (what: string) => Watcher,
  files?: HistoryFiles,
): Promise<History> {
  const selection = selectionOf(options);
  files ??= await historyFiles(source, options);
  // The logs are small, so a fault in one shows before the long read starts.
  const logs = await readLogs(files, options, watcherOf);
  const watch = watcherOf?.("measurements");
  const measurements = await readMeasurements(files.measurements, selection, options, watch);
  const history = selectedHistory({ ...logs, measurements }, selection, options);
  if (!history) throw nothingSelected();
  refuseEmptyMetrics(
    selection,
    history.metrics.filter(wasRun).map(({ name }) => name),
  );
  return history;
}

export async function readLogs(
  files: HistoryFiles,
  options: ReadOptions,
  watcherOf?: (what: string) => Watcher,
): Promise<Omit<HistoryTables, "measurements">> {
  const read = (what: string, from: Source, layout: Layout, sheetWord?: string): Promise<Table[]> =>
    readTables(
      what,
      from,
      layout,
      sheetWord ? { ...options, sheet: undefined, sheetWord } : options,
      watcherOf?.(what),
    );
  const changelog = await read("changelog", files.changelog, changelogLayout, "change");
  const outliers = await read("outlier log", files.outliers, outlierLayout, "outlier");
  return { changelog, outliers, warnings: files.warnings };
}

export async function readMeasurements(
  source: HistorySource,
  selection: Selection,
  options: ReadOptions,
  watch?: Watcher,
): Promise<Table[]> {
  const layout = narrowed(measurementLayout(options), selection);
  if (!isPrometheusRange(source))
    return reshaped(await readTables("measurements", source, layout, options, watch), options);
  const { readPrometheusRange } = await import("../prometheus/history.js");
  return readPrometheusRange(source, layout, selection, options);
}
