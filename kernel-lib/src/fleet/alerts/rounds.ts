import { DAY } from "../../core/time/zones";
import type { History, Series } from "../history/history";

/** After a pause this long, the night's benchmarks are over. */
const PAUSE = DAY / 4;
/** A series is expected in a round if it was in one of this many before. */
const ROUNDS_EXPECTED = 4;

/** One pass over a cluster: measurements that are judged together, in time order. */
export interface Round {
  readonly index: number;
  readonly start: number;
  readonly end: number;
  readonly rows: readonly number[];
  /** For each of the rows, the index of its series. */
  readonly series: readonly number[];
}

/**
 * Cuts a cluster's measurements into rounds. One ends at midnight UTC, at a pause, or when a series
 * runs again after most have had their turn. No later measurement moves an earlier boundary.
 */
export function* roundsOf({ time }: History, all: readonly Series[]): Generator<Round> {
  const lastRound = new Int32Array(all.length).fill(-ROUNDS_EXPECTED - 1);
  let index = 0;
  for (const day of daysOf(time, all)) {
    for (let from = 0; from < day.rows.length; index++) {
      const expected = lastRound.reduce(
        (count, last) => count + Number(last >= index - ROUNDS_EXPECTED),
        0,
      );
      let to = from;
      for (let present = 0; to < day.rows.length; to++) {
        const gap = to === from ? 0 : time[day.rows[to]] - time[day.rows[to - 1]];
        const isAgain = lastRound[day.series[to]] === index;
        if (gap >= PAUSE || (gap > 0 && isAgain && 2 * present >= expected)) break;
        if (!isAgain) present++;
        lastRound[day.series[to]] = index;
      }
      const rows = day.rows.slice(from, to);
      const [start, end] = [time[rows[0]], time[rows[rows.length - 1]]];
      yield { index, start, end, rows, series: day.series.slice(from, to) };
      from = to;
    }
  }
}

/** The rows of each UTC day that has any, in time order. */
function* daysOf(
  time: Float64Array,
  all: readonly Series[],
): Generator<Pick<Round, "rows" | "series">> {
  const next = Uint32Array.from(all, ({ start }) => start);
  let first = all.reduce((least, { start }) => Math.min(least, time[start]), Infinity);
  while (first < Infinity) {
    const midnight = (Math.floor(first / DAY) + 1) * DAY;
    const [rows, series, times]: number[][] = [[], [], []];
    first = Infinity;
    for (let one = 0; one < all.length; one++) {
      const { end } = all[one];
      for (; next[one] < end && time[next[one]] < midnight; next[one]++) {
        rows.push(next[one]);
        series.push(one);
        times.push(time[next[one]]);
      }
      if (next[one] < end) first = Math.min(first, time[next[one]]);
    }
    const order = rows.map((_, place) => place).sort((a, b) => times[a] - times[b]);
    yield { rows: order.map((place) => rows[place]), series: order.map((place) => series[place]) };
  }
}
