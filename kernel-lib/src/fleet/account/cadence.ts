import { group, max, sum } from "d3-array";
import { median, quantiles } from "../../core/stats/quantile";
import { DAY } from "../../core/time/zones";
import type { History, Series } from "../history/history";

/** A series that runs like clockwork is overdue after this many of its intervals. */
export const SILENT_AFTER_INTERVALS = 3;
/** A pause that it is in the habit of taking, such as a weekend, may last this much longer. */
const PAUSE_SLACK = 1.5;
/** With runs at random times, about one gap in 10,000 is this many interquartile ranges too long. */
const FENCE = 7;
/** Only the latest gaps count, so that a new timetable replaces the old. */
const GAPS_KEPT = 60;
/** One gap is no cadence. A few may be short by chance, so they cannot undercut the cluster's. */
const FEWEST_GAPS = { toCount: 2, toStandAlone: 20 };
/** Runs that have no times of their own are this far apart, only to keep their order. */
export const ORDERING_GAP = 1;

/** Rows of a history. It may be a typed array, whose `map` could give nothing but rows. */
export interface Rows extends ArrayLike<number>, Iterable<number> {
  at(index: number): number | undefined;
  some(test: (row: number) => boolean): boolean;
  findLastIndex(test: (row: number) => boolean): number;
  slice(start?: number, end?: number): Rows;
}

/** A series with those of its rows that are in a test. */
export interface AnyTrack {
  readonly series: Series;
  readonly rows: Rows;
}

export interface Track extends AnyTrack {
  readonly rows: readonly number[];
}

export function tracksOf(series: readonly Series[], isPresent: (row: number) => boolean): Track[] {
  return series.map((one) => {
    const rows: number[] = [];
    for (let row = one.start; row < one.end; row++) if (isPresent(row)) rows.push(row);
    return { series: one, rows };
  });
}

/** The same in one typed array, so that millions of rows are no work for the garbage collector. */
export function packedTracksOf(
  series: readonly Series[],
  isPresent: (row: number) => boolean,
): AnyTrack[] {
  const all = new Uint32Array(sum(series, ({ start, end }) => end - start));
  let used = 0;
  return series.map((one) => {
    const first = used;
    let count = used;
    for (let row = one.start; row < one.end; row++) if (isPresent(row)) all[count++] = row;
    used = count;
    return { series: one, rows: all.subarray(first, count) };
  });
}

/** The median time from one measurement of a series to its next. A day, if nothing tells. */
export function usualInterval({ time }: History, tracks: readonly AnyTrack[]): number {
  const medians = tracks.flatMap(({ rows }) => {
    const gaps = new Float64Array(rows.length);
    let count = 0;
    for (let index = 1; index < rows.length; index++) {
      const gap = time[rows[index]] - time[rows[index - 1]];
      if (gap > ORDERING_GAP) gaps[count++] = gap;
    }
    const middle = median(gaps.subarray(0, count));
    return Number.isNaN(middle) ? [] : [middle];
  });
  return medians.length > 0 ? median(medians) : DAY;
}

/** The usual interval is much the same for any few hundred series. */
const SAMPLED_SERIES = 256;

/** The usual interval of all the rows of some series, from a sample of them. */
export function sampledInterval(history: History, series: readonly Series[]): number {
  const stride = Math.ceil(series.length / SAMPLED_SERIES);
  const sample = series.filter((_, index) => index % stride === 0);
  return usualInterval(
    history,
    tracksOf(sample, () => true),
  );
}

/** The time of a track's last measurement; −∞ if it has none. */
export function lastSeen({ time }: History, { rows }: AnyTrack): number {
  return rows.length > 0 ? time[rows[rows.length - 1]] : -Infinity;
}

/** The tracks that stopped, by their own cadence, while their cluster went on. */
export function silentTracks(history: History, tracks: readonly AnyTrack[]): AnyTrack[] {
  const measured = tracks.filter(({ rows }) => rows.length > 0);
  return [...group(measured, ({ series }) => series.cluster).values()].flatMap((peers) =>
    overdueAt(history, peers, max(peers, (peer) => lastSeen(history, peer)) ?? -Infinity),
  );
}

/** Those tracks of one cluster that should have had another measurement by `now`. */
export function overdueAt(history: History, peers: readonly AnyTrack[], now: number): AnyTrack[] {
  const gaps = peers.map((peer) => latestGaps(history, peer));
  let usual: number | undefined;
  return peers.filter((peer, index) => {
    const { length } = gaps[index];
    const away = now - lastSeen(history, peer);
    // Most are not away for as long as their shortest gap, which spares the quantiles.
    if (length >= FEWEST_GAPS.toCount) {
      if (away <= Math.min(...gaps[index]) || away <= patienceFor(gaps[index])) return false;
    }
    if (length >= FEWEST_GAPS.toStandAlone) return true;
    usual ??= median(gaps.map(patienceFor)) || SILENT_AFTER_INTERVALS * DAY;
    return away > usual;
  });
}

/** How long a series with these gaps between its runs may stay away. NaN if there are none. */
export function patienceFor(gaps: readonly number[]): number {
  const [lower, middle, upper] = quantiles(gaps, [0.25, 0.5, 0.75]);
  // The longest gap or two may be outages, which are no habit.
  const outages = Math.min(gaps.length - 1, gaps.length < FEWEST_GAPS.toStandAlone ? 1 : 2);
  const pause = gaps.toSorted((a, b) => b - a)[outages];
  return Math.max(
    SILENT_AFTER_INTERVALS * middle,
    PAUSE_SLACK * pause,
    upper + FENCE * (upper - lower),
  );
}

function latestGaps({ time }: History, { rows }: AnyTrack): number[] {
  const gaps: number[] = [];
  for (let index = rows.length - 1; index > 0 && gaps.length < GAPS_KEPT; index--) {
    const gap = time[rows[index]] - time[rows[index - 1]];
    if (gap > ORDERING_GAP) gaps.push(gap);
  }
  return gaps;
}
