import { countOf, formatCount } from "../../core/format";
import { terminalLine, withProgress, type ProgressLine } from "../progress";
import type { FileProgress, SourceOptions } from "../tables/format";

/** Runs a load, and shows its progress on `line` once it proves long. */
export function showLoad<Result>(
  line: ProgressLine,
  load: (onProgress: (progress: FileProgress) => void) => Promise<Result>,
): Promise<Result> {
  return withProgress(
    line,
    (say) => load((now) => say(describeProgress(now))),
    () => "Reading…",
  );
}

function describeProgress({ file, bytesRead, totalBytes, rowsRead }: FileProgress): string {
  const megabytes = (bytes: number): string => `${formatCount(Math.ceil(bytes / 1e6))} MB`;
  const amount = totalBytes
    ? `${Math.floor((100 * bytesRead) / totalBytes)}% of ${megabytes(totalBytes)}`
    : megabytes(bytesRead);
  const done = rowsRead === undefined ? amount : countOf(rowsRead, "row");
  return `Read ${done}: ${file.replace(/\p{C}/gu, "?")}`;
}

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
  return showLoad(terminalLine(), (onProgress) => run({ ...options, onProgress }));
}
