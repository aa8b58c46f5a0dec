import { median } from "../../core/stats/quantile";
import { DAY } from "../../core/time/zones";
import type { History, Series } from "../history/history";

/** A series is silent once its cluster has gone on without it for this many usual intervals. */
const SILENT_AFTER_INTERVALS = 3;

/** A series with those of its rows that are in a test. */
export interface Track {
  readonly series: Series;
  readonly rows: readonly number[];
}

export function tracksOf(series: readonly Series[], isPresent: (row: number) => boolean): Track[] {
  return series.map((one) => {
    const rows: number[] = [];
    for (let row = one.start; row < one.end; row++) if (isPresent(row)) rows.push(row);
    return { series: one, rows };
  });
}

/** The median time from one measurement of a series to its next. A day, if nothing tells. */
export function usualInterval({ time }: History, tracks: readonly Track[]): number {
  const medians = tracks.flatMap(({ rows }) => {
    const gaps = new Float64Array(rows.length);
    let count = 0;
    for (let index = 1; index < rows.length; index++) {
      const gap = time[rows[index]] - time[rows[index - 1]];
      if (gap > 0) gaps[count++] = gap;
    }
    const middle = median(gaps.subarray(0, count));
    return Number.isNaN(middle) ? [] : [middle];
  });
  return medians.length > 0 ? median(medians) : DAY;
}

/** The time of a track's last measurement; −∞ if it has none. */
export function lastSeen({ time }: History, { rows }: Track): number {
  return rows.length > 0 ? time[rows[rows.length - 1]] : -Infinity;
}

/** The tracks that stopped while their cluster went on. A failed job leaves no row to judge. */
export function silentTracks(history: History, tracks: readonly Track[]): Track[] {
  return history.clusters.flatMap((cluster) => {
    const peers = tracks.filter(({ series, rows }) => series.cluster === cluster && rows.length);
    const latest = peers.reduce((last, peer) => Math.max(last, lastSeen(history, peer)), -Infinity);
    const deadline = latest - SILENT_AFTER_INTERVALS * usualInterval(history, peers);
    return peers.filter((peer) => lastSeen(history, peer) < deadline);
  });
}
