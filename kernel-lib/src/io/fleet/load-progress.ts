import { countOf, formatCount } from "../../core/format";
import type { FileProgress, SourceOptions } from "../tables/format";

/** A place for one line of text that is replaced as a load goes on. */
export interface ProgressLine {
  show(text: string): void;
  clear(): void;
}

const QUIET_MILLISECONDS = 1000;
const UPDATE_MILLISECONDS = 200;

/** Runs a load, and shows its progress on `line` once it proves long. */
export async function withProgress<Result>(
  line: ProgressLine,
  load: (onProgress: (progress: FileProgress) => void) => Promise<Result>,
): Promise<Result> {
  let due = Date.now() + QUIET_MILLISECONDS;
  let text = "Reading…";
  const state = { isShown: false };
  const update = (): void => {
    if (Date.now() < due) return;
    due = Date.now() + UPDATE_MILLISECONDS;
    state.isShown = true;
    line.show(text);
  };
  // A query or a slow server gives no bytes for a long time.
  const timer = setInterval(update, QUIET_MILLISECONDS).unref();
  try {
    return await load((progress) => {
      text = describeProgress(progress);
      update();
    });
  } finally {
    clearInterval(timer);
    if (state.isShown) line.clear();
  }
}

function describeProgress({ file, bytesRead, totalBytes, rowsRead }: FileProgress): string {
  const megabytes = (bytes: number): string => `${formatCount(Math.ceil(bytes / 1e6))} MB`;
  const amount = totalBytes
    ? `${Math.floor((100 * bytesRead) / totalBytes)}% of ${megabytes(totalBytes)}`
    : megabytes(bytesRead);
  const done = rowsRead === undefined ? amount : countOf(rowsRead, "row");
  return `Read ${done}: ${file.replace(/\p{C}/gu, "?")}`;
}

const ERASE_LINE = "\r\x1b[K";

const terminalLine: ProgressLine = {
  // A line that wraps could not be erased.
  show: (text) =>
    process.stderr.write(ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1)),
  clear: () => process.stderr.write(ERASE_LINE),
};

/** Runs a load until it ends or is aborted. Progress goes to the caller, or else to a terminal. */
export async function followLoad<Options extends SourceOptions, Result>(
  options: Options,
  load: (options: Options) => Promise<Result>,
): Promise<Result> {
  const { signal } = options;
  signal?.throwIfAborted();
  const run = (followed: Options): Promise<Result> =>
    new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason as Error);
      signal?.addEventListener("abort", abort);
      void load(followed)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", abort));
    });
  if (options.onProgress || !process.stderr.isTTY) return run(options);
  return withProgress(terminalLine, (onProgress) => run({ ...options, onProgress }));
}
