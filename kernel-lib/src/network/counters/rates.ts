import { Gap } from "./frame";
import type { Reading } from "./source";

/** A value, or NaN and the reason. */
export interface Outcome {
  readonly value: number;
  readonly gap: number;
}

interface Total {
  readonly total: number | bigint;
  readonly time: number;
  readonly outcome: Outcome;
}

interface Series {
  /** The last round that had this series, and how often it came up in that round. */
  round: number;
  count: number;
  /** Readings that share a name, such as those of two sensors, are told apart by their order. */
  readonly totals: Total[];
}

const LARGEST_32_BIT = 4294967295;
const ROUNDS_REMEMBERED = 64;

const none = (gap: number): Outcome => ({ value: NaN, gap });

/** InfiniBand counts data in words of 4 octets, so a total in bytes sticks at four times as much. */
export function stuckValues(unit: string | undefined): number[] {
  return unit === "bytes" ? [LARGEST_32_BIT, 4 * LARGEST_32_BIT] : [LARGEST_32_BIT];
}

export function seriesKey({ counter, node, device = "", port = "", direction }: Reading): string {
  return [counter, node, device, port, direction ?? "out"].join("\0");
}

/** Turns totals into rates. A series that stops coming is forgotten, so memory stays bounded. */
export class Rates {
  private readonly series = new Map<string, Series>();
  private round = 0;

  /** How many series are remembered. */
  get size(): number {
    return this.series.size;
  }

  startRound(): void {
    if (++this.round % ROUNDS_REMEMBERED !== 0) return;
    for (const [key, { round }] of this.series) {
      if (this.round - round > ROUNDS_REMEMBERED) this.series.delete(key);
    }
  }

  /** With no time, a total gives its growth per frame. */
  outcomeOf(reading: Reading, time: number | undefined): Outcome {
    const value = Number(reading.value);
    if (reading.saturated) return none(Gap.saturated);
    if (!Number.isFinite(value)) return none(Gap.missing);
    if (!reading.cumulative) return { value, gap: Gap.missing };
    if (value < 0) return none(Gap.overflow);

    const series = this.seriesOf(reading);
    const now = time ?? this.round * 1000;
    const outcome = stuckValues(reading.unit).includes(value)
      ? none(Gap.saturated)
      : rateSince(series.totals.at(series.count), reading.value, now);
    series.totals[series.count++] = { total: reading.value, time: now, outcome };
    return outcome;
  }

  private seriesOf(reading: Reading): Series {
    const key = seriesKey(reading);
    let series = this.series.get(key);
    if (!series) this.series.set(key, (series = { round: 0, count: 0, totals: [] }));
    if (series.round !== this.round) series.count = 0;
    series.round = this.round;
    return series;
  }
}

function rateSince(last: Total | undefined, total: number | bigint, time: number): Outcome {
  if (!last || time < last.time) return none(Gap.missing);
  // The same reading again: the source was asked faster than it measures.
  if (time === last.time) return last.outcome;
  const growth = subtract(total, last.total);
  if (growth < 0) return none(Gap.reset);
  return { value: (growth * 1000) / (time - last.time), gap: Gap.missing };
}

/** Exact for whole numbers of any size, as converting first would not be past 2⁵³. */
function subtract(a: number | bigint, b: number | bigint): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  const areWhole = Number.isInteger(Number(a)) && Number.isInteger(Number(b));
  return areWhole ? Number(BigInt(a) - BigInt(b)) : Number(a) - Number(b);
}
