import { median } from "../../core/stats/quantile";
import type { Side } from "../account/yardstick";
import { FALSE_ALARM, waysToBeBad, type Bars } from "./bars";
import { shapeOf, type Departure } from "./shape";
import { RECENT, type Trace } from "./trace";
import { findUnrest } from "./unrest";

/**
 * "At least `bad` of the last `runs`". Fewer runs must lie further out. `risk` multiplies the chance of
 * a false alarm: a large fault is urgent, while scattered bad runs may only be those of a noisy node.
 */
const RULES = [
  { bad: 2, runs: 2, risk: 8 },
  { bad: 3, runs: 3, risk: 2 },
  { bad: 4, runs: 4, risk: 2 },
  { bad: 5, runs: 5, risk: 2 },
  { bad: 6, runs: 7, risk: 1 },
  { bad: 9, runs: 12, risk: 1 },
  { bad: 16, runs: RECENT, risk: 1 },
  { bad: 3, runs: 12, risk: 0.5 },
  { bad: 4, runs: RECENT, risk: 0.5 },
  { bad: 6, runs: RECENT, risk: 0.5 },
];

/**
 * One run alone opens an alert only when it is off by this many least changes, and by this many times
 * its bar. Even quiet benchmarks lose a tenth or a third in one run of thousands.
 */
const GROSS = { least: 15, bar: 3 };
/** An improvement is in no hurry to be told, so it needs this much more evidence, and must be steady. */
const NOTICE_CAUTION = 100;

/**
 * Runs rules, as on a control chart, with limits from ranks. A series has left its level when enough
 * of its latest runs lie beyond the noise, and by enough to matter.
 */
export function findDeparture(trace: Trace, bars: Bars, improving?: Side): Departure | undefined {
  const side = trace.at(0) > trace.level ? 1 : -1;
  const distances = trace.latest(RECENT).map((position) => side * (position - trace.level));
  const isBetter = side === improving;
  const alarm = isBetter ? FALSE_ALARM / NOTICE_CAUTION : FALSE_ALARM;
  const gross = isBetter
    ? Infinity
    : Math.max(GROSS.least * bars.least, GROSS.bar * bars.reach(alarm, side));
  if (distances[0] > gross) return shapeOf(distances, side, distances[0], false, bars);

  // The worst runs of a small shift pass the least change, though the shift does not.
  const typical = distances.length < RECENT / 2 ? NaN : median(distances.slice(0, RECENT / 2));
  const isSmallShift = (size: number): boolean => typical < bars.least && typical > 0.45 * size;
  const worth = (1 - bars.persistence) / (1 + bars.persistence);
  // The standard error of the level, which is a median.
  const sd = Math.min(bars.reach(0.16, 1), bars.reach(0.16, -1));
  const doubt = (1.25 * sd) / Math.sqrt(Math.max(trace.weight * worth, 2));
  const off = distances.filter((distance) => distance > bars.least / 2).length;
  for (const { bad, runs, risk } of RULES) {
    const isSparse = runs > 2 * bad;
    if (bad > off || (isBetter && isSparse)) continue;
    // A level that few runs gave may itself be the odd one, and runs that persist tell less.
    const draws = Math.min(1 + (bad - 1) * worth, Math.ceil(trace.weight / 2));
    const ways = waysToBeBad(bad, runs) ** (draws / bad);
    const bar = Math.max(
      bars.reach(((risk * alarm) / ways) ** (1 / draws), side) + doubt,
      bars.least / 2,
    );
    if (!(distances[0] > bar)) continue;
    const beyond = distances.slice(0, runs).filter((distance) => distance > bar);
    const size = beyond.length >= bad ? median(beyond) : NaN;
    if (!(size >= bars.least) || isSmallShift(size)) continue;
    const departure = shapeOf(distances, side, size, isSparse, bars);
    if (!isBetter || departure.kind !== "intermittent") return departure;
  }
  return isBetter ? undefined : findUnrest(distances, side, bars);
}
