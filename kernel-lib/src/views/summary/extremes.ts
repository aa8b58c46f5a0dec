import { Outcome, type Scores } from "../../fleet/detect/scores";
import { NO_ROW } from "../shared/fleet/cells";
import type { SummaryGrid } from "./grid";
import type { Selection } from "./select";

/** For each cell, band by band: its row of the history or `NO_ROW`, and its series' index. */
export interface Extremes {
  readonly rows: Int32Array;
  readonly series: Int32Array;
  readonly counts: SummaryGrid["counts"];
}

export interface Shape {
  readonly bands: number;
  readonly columns: number;
}

/** A cell lasts until the next measurement, if that comes within this many usual intervals. */
const LONGEST_GAP = 1.75;

export function bandOf(index: number, bands: number, seriesCount: number): number {
  return Math.floor((index * bands) / seriesCount);
}

/**
 * Gives each cell to the measurement with the largest score or, with `raw`, the value furthest
 * from the middle. This one pass sees every row, so it allocates nothing and calls nothing.
 */
export function findExtremes(
  time: Float64Array,
  { outcome, score }: Scores,
  { series, period: [first, last], interval }: Selection,
  { bands, columns }: Shape,
  raw?: { readonly values: Float64Array; readonly middle: number },
): Extremes {
  const rows = new Int32Array(bands * columns).fill(NO_ROW);
  const owners = new Int32Array(bands * columns);
  const urgencies = new Float64Array(bands * columns).fill(-Infinity);
  const { values, middle } = raw ?? { values: score, middle: 0 };
  const { absent, normal } = Outcome;
  const scale = columns / (last - first);
  let measurements = 0;
  let scored = 0;
  let abnormal = 0;
  for (let index = 0; index < series.length; index++) {
    const offset = bandOf(index, bands, series.length) * columns;
    const { start, end } = series[index];
    for (let row = start; row < end && time[row] < last; row++) {
      const became = outcome[row];
      if (became === absent) continue;
      const begins = time[row];
      const isFollowed = row + 1 < end && time[row + 1] - begins <= LONGEST_GAP * interval;
      const ends = isFollowed ? time[row + 1] : begins + interval;
      if (begins < first && ends <= first) continue;
      measurements++;
      if (became >= normal) scored++;
      if (became > normal) abnormal++;
      const urgency = raw || became >= normal ? Math.abs(values[row] - middle) : -1;
      const from = Math.min(Math.max(Math.floor((begins - first) * scale), 0), columns - 1);
      const to = Math.min(Math.max(Math.floor((ends - first) * scale), from + 1), columns);
      for (let cell = offset + from; cell < offset + to; cell++) {
        if (urgency <= urgencies[cell]) continue;
        urgencies[cell] = urgency;
        rows[cell] = row;
        owners[cell] = index;
      }
    }
  }
  return {
    rows,
    series: owners,
    counts: { series: series.length, measurements, scored, abnormal },
  };
}
