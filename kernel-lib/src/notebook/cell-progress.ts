import type { ProgressLine } from "../io/progress";
import { kernelHost, type Display } from "../kernel/host";

const POLL_MILLISECONDS = 50;

/** One output of the running cell. Outside the kernel it shows nothing. */
export function cellLine(): ProgressLine {
  let display: Display | undefined;
  const show = (text: string): void => {
    const output = { data: { "text/plain": text } };
    if (display) display.update(output);
    else display = kernelHost()?.display(output);
  };
  return { pauseMilliseconds: 100, show, end: (last = "") => display && show(last) };
}

/** Runs work with a signal that aborts, with `reason`, if the running cell is interrupted. */
export async function withInterruption<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  reason?: Error,
): Promise<Result> {
  const interruption = kernelHost()?.interruption?.();
  const stop = new AbortController();
  const timer = setInterval(() => interruption?.aborted && stop.abort(reason), POLL_MILLISECONDS);
  try {
    return await work(stop.signal);
  } finally {
    clearInterval(timer);
  }
}
