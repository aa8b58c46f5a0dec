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
/** A run is never bad if healthy ones are as far out more often than this. */
const LOOSEST = { steady: 0.2, sparse: 0.02 };
/** An improvement is in no hurry to be told, so it needs this much more evidence, and must be steady. */
const NOTICE_CAUTION = 100;

/**
 * Runs rules, as on a control chart, with limits from ranks. A series has left its level when enough
 * of its latest runs lie beyond the noise, and by enough to matter.
 */
export function findDeparture(trace: Trace, bars: Bars, improving?: Side): Departure | undefined {
  const side = trace.at(0) > trace.level ? 1 : -1;
  const latest = side * (trace.at(0) - trace.level);
  if (!isOff(trace, side, (chance) => bars.reach(chance, side))) return undefined;
  const lowest = Math.max(bars.reach(LOOSEST.steady, side), bars.least / 2);
  const isBetter = side === improving;
  const alarm = isBetter ? FALSE_ALARM / NOTICE_CAUTION : FALSE_ALARM;
  const maySparse = !isBetter && latest > bars.reach(LOOSEST.sparse, side);
  const distances = trace.latest(RECENT).map((position) => side * (position - trace.level));
  const isGross =
    maySparse && latest > GROSS.least * bars.least && latest > GROSS.bar * bars.reach(alarm, side);
  if (isGross) return shapeOf(distances, side, latest, false, bars);

  for (const rule of RULES) {
    const isSparse = rule.runs > 2 * rule.bad;
    if ((isSparse && !maySparse) || countBeyond(distances, rule.runs, lowest) < rule.bad) continue;
    const bar = Math.max(barOf(rule, alarm, trace.weight, bars, side), lowest);
    if (!(latest > bar) || countBeyond(distances, rule.runs, bar) < rule.bad) continue;
    const size = median(distances.slice(0, rule.runs).filter((distance) => distance > bar));
    if (size < bars.least || isSmallShift(distances, size, bars)) continue;
    const departure = shapeOf(distances, side, size, isSparse, bars);
    if (!isBetter || departure.kind !== "intermittent") return departure;
  }
  return maySparse ? findUnrest(distances, side, bars) : undefined;
}

/** Whether any rule could be met: the latest run is far out, or it is one of three that are off. */
export function isOff(trace: Trace, side: Side, reach: (chance: number) => number): boolean {
  const lowest = reach(LOOSEST.steady);
  const latest = side * (trace.at(0) - trace.level);
  if (!(latest > lowest)) return false;
  let off = 1;
  for (let age = 1; age < Math.min(4, trace.depth); age++)
    if (side * (trace.at(age) - trace.level) > lowest) off++;
  return off >= 3 || latest > reach(LOOSEST.sparse);
}

/** How far out a rule's runs must lie, from a level that `weight` runs gave. */
function barOf(
  { bad, runs, risk }: (typeof RULES)[number],
  alarm: number,
  weight: number,
  bars: Bars,
  side: Side,
): number {
  // Runs that persist tell less, and a level that few runs gave may itself be the odd one.
  const worth = (1 - bars.persistence) / (1 + bars.persistence);
  const draws = Math.min(1 + (bad - 1) * worth, Math.ceil(weight / 2));
  const ways = waysToBeBad(bad, runs) ** (draws / bad);
  // The standard error of the level, which is a median.
  const sd = Math.min(bars.reach(0.16, 1), bars.reach(0.16, -1));
  const doubt = (1.25 * sd) / Math.sqrt(Math.max(weight * worth, 2));
  return bars.reach(((risk * alarm) / ways) ** (1 / draws), side) + doubt;
}

function countBeyond(distances: readonly number[], runs: number, bar: number): number {
  let count = 0;
  for (let age = 0; age < runs && age < distances.length; age++) if (distances[age] > bar) count++;
  return count;
}

/** The worst runs of a small shift pass the least change, though the shift does not. */
function isSmallShift(distances: readonly number[], size: number, { least }: Bars): boolean {
  if (distances.length < RECENT / 2) return false;
  const typical = median(distances.slice(0, RECENT / 2));
  return typical < least && typical > 0.45 * size;
}
