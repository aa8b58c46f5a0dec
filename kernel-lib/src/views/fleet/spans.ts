import type { Track } from "../../detect/cadence";
import type { History } from "../../history/history";
import { firstNotBelow } from "../../support/search";

/** A pause of the whole cluster longer than this many usual intervals is left blank. */
const LONGEST_SPAN = 4;

/**
 * When each measurement's cell ends, by row. Time is to scale, so a cell of one instant would be
 * a hairline: it lasts until the next measurement, or until a run that the series missed.
 */
export function spanEnds(
  { time, length }: History,
  tracks: readonly Track[],
  interval: number,
): Float64Array {
  const distinct = new Set<number>();
  for (const { rows } of tracks) for (const row of rows) distinct.add(time[row]);
  const runTimes = Float64Array.from(distinct).sort();

  const ends = new Float64Array(length);
  for (const { rows } of tracks) {
    rows.forEach((row, index) => {
      const start = time[row];
      const next = index + 1 < rows.length ? time[rows[index + 1]] : Infinity;
      // The jobs of one run start at slightly different times, hence the slack.
      const nextRun = runTimes.at(firstNotBelow(runTimes, start + 0.75 * interval));
      const due = nextRun ?? start + interval;
      const end = next - due <= 0.75 * interval ? next : due;
      ends[row] =
        end - start > LONGEST_SPAN * interval ? start + interval : Math.max(end, start + 1);
    });
  }
  return ends;
}
