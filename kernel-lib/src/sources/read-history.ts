import { historyFromTables } from "../history/from-tables";
import type { History } from "../history/history";
import { describeLoad } from "../history/load-report";
import { changelogLayout, outlierLayout } from "../history/logs";
import { MeasurementLayout } from "../history/measurement-layout";
import { checkOptions, type HistoryOptions } from "../history/options";
import { badOption } from "../table/options";
import type { Layout, Table } from "../table/table";
import type { FileProgress } from "./format";
import { historyFiles } from "./history-files";
import { followLoad } from "./load-progress";
import { readTables, type Source, type Watcher } from "./read-tables";

export interface ReadOptions extends HistoryOptions {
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

const LONGEST_TIMEOUT_SECONDS = 86_400;

/** Reads measurements and their two logs. For notebooks, display/read-history.ts wraps this. */
export function readHistory(source: Source, options: ReadOptions = {}): Promise<History> {
  return readWatchedHistory(source, options);
}

export async function readWatchedHistory(
  source: Source,
  options: ReadOptions,
  watcherOf?: (what: string) => Watcher,
): Promise<History> {
  checkReadOptions(options);
  const history = await followLoad(options, (followed) => load(source, followed, watcherOf));
  if (options.verbose) console.error(describeLoad(history));
  return history;
}

export function checkReadOptions(options: ReadOptions): void {
  checkOptions(options, ["signal", "onProgress", "verbose", "timeoutSeconds", "sheet"]);
  const { timeoutSeconds: seconds = 1 } = options;
  if (typeof seconds !== "number" || !(seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS)) {
    throw badOption("timeoutSeconds", seconds, "a number above 0 and up to 86400");
  }
  const { signal, onProgress, verbose }: Partial<Record<keyof ReadOptions, unknown>> = options;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw badOption("signal", signal, "an AbortSignal");
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw badOption("onProgress", onProgress, "a function");
  }
  if (verbose !== undefined && typeof verbose !== "boolean") {
    throw badOption("verbose", verbose, "true or false");
  }
}

async function load(
  source: Source,
  options: ReadOptions,
  watcherOf?: (what: string) => Watcher,
): Promise<History> {
  const files = await historyFiles(source, options);
  const read = (what: string, from: Source, layout: Layout, sheetWord?: string): Promise<Table[]> =>
    readTables(
      what,
      from,
      layout,
      sheetWord ? { ...options, sheet: undefined, sheetWord } : options,
      watcherOf?.(what),
    );
  // The logs are small, so a fault in one shows before the long read starts.
  const changelog = await read("changelog", files.changelog, changelogLayout, "change");
  const outliers = await read("outlier log", files.outliers, outlierLayout, "outlier");
  const measurements = await read(
    "measurements",
    files.measurements,
    new MeasurementLayout(options),
  );
  return historyFromTables(
    { measurements, changelog, outliers, warnings: files.warnings },
    options,
  );
}
