import { FleetlensError } from "../core/error";
import type { History } from "../fleet/history/history";
import { withProgress, type ProgressLine } from "../io/fleet/load-progress";
import {
  checkReadOptions,
  readWatchedHistory,
  type HistorySource,
  type ReadOptions,
} from "../io/fleet/read-history";
import type { Watcher } from "../io/tables/read-tables";
import { kernelHost, type Display, type KernelHost } from "../kernel/host";

const POLL_MILLISECONDS = 50;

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
  const host = kernelHost();
  if (!host) return readWatchedHistory(source, options, watcherOf);
  checkReadOptions(options);
  const interruption = host.interruption?.();
  const stop = new AbortController();
  const timer = setInterval(() => {
    if (interruption?.aborted) stop.abort(new FleetlensError("The load was interrupted."));
  }, POLL_MILLISECONDS);
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  const read = (onProgress: ReadOptions["onProgress"]): Promise<History> =>
    readWatchedHistory(source, { ...options, signal, onProgress }, watcherOf);
  try {
    return await (options.onProgress ? read(options.onProgress) : withProgress(lineIn(host), read));
  } finally {
    clearInterval(timer);
  }
}

function lineIn(host: KernelHost): ProgressLine {
  let display: Display | undefined;
  const show = (text: string): void => {
    const output = { data: { "text/plain": text } };
    if (display) display.update(output);
    else display = host.display(output);
  };
  return { show, clear: () => show("") };
}
