import { extent, min, range } from "d3-array";
import { DAY } from "../../core/time/zones";
import type { History, Series } from "../history/history";

/** After a pause this long, the night's benchmarks are over. */
export const PAUSE: number = DAY / 4;
/** A series is expected in a round if it was in one of this many before. */
const ROUNDS_EXPECTED = 4;

/** Some measurements, by series and then by time. */
export interface Rows {
  readonly rows: readonly number[];
  /** For each row, the index of its series. */
  readonly series: readonly number[];
  readonly times: readonly number[];
}

/** One pass over a cluster: measurements that are judged together. */
export interface Round extends Rows {
  readonly index: number;
  readonly start: number;
  readonly end: number;
}

/**
 * Cuts a cluster's measurements into rounds. One ends at midnight UTC, at a pause, or when a series
 * runs again after most have had their turn. No later measurement moves an earlier boundary.
 */
export function* roundsOf({ time }: History, all: readonly Series[]): Generator<Round> {
  const lastRound = new Int32Array(all.length).fill(-ROUNDS_EXPECTED - 1);
  let index = 0;
  for (const day of daysOf(time, all)) {
    const [start, end] = extent(day.times) as [number, number];
    // Most days are one round, and need no sorting.
    if (end - start < PAUSE && day.series.every((one, place) => one !== day.series[place + 1])) {
      for (const one of day.series) lastRound[one] = index;
      yield { ...day, index: index++, start, end };
      continue;
    }
    const order = range(day.rows.length).sort((a, b) => day.times[a] - day.times[b]);
    for (let from = 0; from < order.length; index++) {
      const expected = lastRound.filter((last) => last >= index - ROUNDS_EXPECTED).length;
      let to = from;
      for (let present = 0; to < order.length; to++) {
        const gap = to === from ? 0 : day.times[order[to]] - day.times[order[to - 1]];
        const one = day.series[order[to]];
        const isAgain = lastRound[one] === index;
        if (gap >= PAUSE || (gap > 0 && isAgain && 2 * present >= expected)) break;
        if (!isAgain) present++;
        lastRound[one] = index;
      }
      const places = Array.from(Uint32Array.from(order.slice(from, to)).sort());
      yield {
        index,
        start: day.times[order[from]],
        end: day.times[order[to - 1]],
        rows: places.map((place) => day.rows[place]),
        series: places.map((place) => day.series[place]),
        times: places.map((place) => day.times[place]),
      };
      from = to;
    }
  }
}

/** The rows of each UTC day that has any. */
function* daysOf(time: Float64Array, all: readonly Series[]): Generator<Rows> {
  const next = Uint32Array.from(all, ({ start }) => start);
  const nextTime = Float64Array.from(next, (row) => time[row]);
  for (let first = min(nextTime) ?? Infinity; first < Infinity; first = min(nextTime) ?? Infinity) {
    const midnight = (Math.floor(first / DAY) + 1) * DAY;
    const [rows, series, times]: number[][] = [[], [], []];
    for (let one = 0; one < all.length; one++) {
      while (nextTime[one] < midnight) {
        rows.push(next[one]);
        series.push(one);
        times.push(nextTime[one]);
        nextTime[one] = ++next[one] < all[one].end ? time[next[one]] : Infinity;
      }
    }
    yield { rows, series, times };
  }
}
