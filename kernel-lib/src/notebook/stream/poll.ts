import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { FleetlensError, messageOf } from "../../core/error";
import { formatNumber } from "../../core/format";
import type { CounterSource, Sample } from "../../network/counters/source";

export interface Polling {
  /** The time from the start of one read to the start of the next. It is asked after each. */
  interval(): number;
  /** A read that takes this long makes the stream stale, but may still succeed. */
  readonly patience: number;
  /** A read that takes this long is aborted. All three are in milliseconds. */
  readonly timeout: number;
  readonly signal: AbortSignal;
  /** What this throws counts as a failure of the source. */
  onSample(sample: Sample): void;
  onStale(cause: string): void;
}

/** Reads a source again and again, one read at a time, until the signal stops it. */
export async function poll(source: CounterSource, polling: Polling): Promise<void> {
  const { signal } = polling;
  const isStopped = (): boolean => signal.aborted;
  while (!isStopped()) {
    const start = performance.now();
    try {
      const sample = await readOnce(source, polling);
      if (!isStopped()) polling.onSample(sample);
    } catch (error) {
      if (!isStopped()) polling.onStale(messageOf(error));
    }
    const rest = start + polling.interval() - performance.now();
    await delay(Math.max(rest, 1), undefined, { signal }).catch(() => undefined);
  }
}

async function readOnce(source: CounterSource, polling: Polling): Promise<Sample> {
  const silence = (milliseconds: number): string =>
    `${source.name} has not answered within ${formatNumber(milliseconds / 1000)} s.`;
  const reading = new AbortController();
  const abort = (): void => reading.abort();
  polling.signal.addEventListener("abort", abort);
  const timers = [
    setTimeout(() => polling.onStale(silence(polling.patience)), polling.patience),
    setTimeout(abort, polling.timeout),
  ];
  try {
    // A source that ignores its signal is given up on, or it would hold the stream for ever.
    const givenUp = once(reading.signal, "abort").then(() => Promise.reject(new Error()));
    return await Promise.race([givenUp, (async () => source.read(reading.signal))()]);
  } catch (error) {
    throw reading.signal.aborted ? new FleetlensError(silence(polling.timeout)) : error;
  } finally {
    timers.forEach(clearTimeout);
    polling.signal.removeEventListener("abort", abort);
  }
}
