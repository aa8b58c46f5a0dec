import { FleetlensError } from "../core/error";
import type { History } from "../fleet/history/history";
import { showLoad } from "../io/fleet/load-progress";
import {
  checkReadOptions,
  readWatchedHistory,
  type HistorySource,
  type ReadOptions,
} from "../io/fleet/read-history";
import type { Watcher } from "../io/tables/read-tables";
import { kernelHost } from "../kernel/host";
import { cellLine, withInterruption } from "./cell-progress";

/**
 * Reads measurements and their two logs from files, URLs or rows. A long load shows its progress.
 *
 * @example
 * const history = await readHistory("stats.csv", { changelog: "changes.csv" });
 */
export function readHistory(source: HistorySource, options: ReadOptions = {}): Promise<History> {
  return readShowingProgress(source, options);
}

/** In a notebook, progress is an output of the cell, and interrupting the cell stops the load. */
export async function readShowingProgress(
  source: HistorySource,
  options: ReadOptions,
  watcherOf?: (what: string) => Watcher,
): Promise<History> {
  if (!kernelHost()) return readWatchedHistory(source, options, watcherOf);
  checkReadOptions(options);
  return withInterruption((interruption) => {
    const signal = options.signal ? AbortSignal.any([options.signal, interruption]) : interruption;
    const read = (onProgress: ReadOptions["onProgress"]): Promise<History> =>
      readWatchedHistory(source, { ...options, signal, onProgress }, watcherOf);
    return options.onProgress ? read(options.onProgress) : showLoad(cellLine(), read);
  }, new FleetlensError("The load was interrupted."));
}
