import { descending, mean } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Side } from "../account/yardstick";
import { RECENT, type Trace } from "./trace";

/** The chance that one rule fires on one run of a healthy series. */
export const FALSE_ALARM = 1e-6;

/** "At least `bad` of the last `runs`". Fewer runs must lie further out. */
const RULES = [
  { bad: 2, runs: 2 },
  { bad: 3, runs: 3 },
  { bad: 4, runs: 4 },
  { bad: 5, runs: 6 },
  { bad: 9, runs: 12 },
  { bad: 16, runs: RECENT },
  { bad: 3, runs: 12 },
  { bad: 4, runs: RECENT },
  { bad: 6, runs: RECENT },
];

/** What the runs of one series are measured against. */
export interface Bars {
  /** The distance that one of its healthy runs passes with this chance. */
  reach(chance: number, side: Side): number;
  readonly least: number;
  readonly persistence: number;
}

/** Runs that have left their level. */
export interface Departure {
  readonly kind: "step" | "drift" | "intermittent";
  readonly side: Side;
  readonly size: number;
  /** The age of the first run that shows it. */
  readonly age: number;
  /** How many of the runs since then show it. */
  readonly bad: number;
}

/** In how many ways `bad` of `runs` can be bad, given that the last one is. */
export function waysToBeBad(bad: number, runs: number): number {
  let ways = 1;
  for (let chosen = 1; chosen < bad; chosen++) ways *= (runs - chosen) / chosen;
  return ways;
}

/**
 * Runs rules, as on a control chart, with limits from ranks. A series has left its level when enough
 * of its latest runs lie beyond the noise, and by enough to matter.
 */
export function findDeparture(trace: Trace, bars: Bars): Departure | undefined {
  const side = trace.at(0) > trace.level ? 1 : -1;
  const distances = trace.latest(RECENT).map((position) => side * (position - trace.level));
  const worth = (1 - bars.persistence) / (1 + bars.persistence);
  for (const { bad, runs } of RULES) {
    // A level that few runs gave may itself be the odd one, and runs that persist tell less.
    const draws = Math.min(1 + (bad - 1) * worth, Math.ceil(trace.weight / 2));
    const ways = waysToBeBad(bad, runs) ** (draws / bad);
    const bar = Math.max(bars.reach((FALSE_ALARM / ways) ** (1 / draws), side), bars.least / 2);
    if (!(distances[0] > bar)) continue;
    const beyond = distances.slice(0, runs).filter((distance) => distance > bar);
    if (beyond.length >= bad && median(beyond) >= bars.least)
      return shapeOf(distances, side, median(beyond), runs > 2 * bad, bars);
  }
  return findUnrest(distances, side, bars);
}

/** Tells a step from a drift, and finds where it began. */
function shapeOf(
  distances: readonly number[],
  side: Side,
  size: number,
  isSparse: boolean,
  bars: Bars,
): Departure {
  const isBad = (distance: number): boolean => distance > size / 2;
  // The start of the stretch that lies furthest beyond half the size, as CUSUM would give it.
  let [age, excess, most] = [0, 0, 0];
  distances.forEach((distance, at) => {
    excess += Math.max(0, Math.min(distance, size)) - size / 2;
    if (excess > most) [age, most] = [at, excess];
  });
  if (isSparse && age < 4) age = distances.findLastIndex(isBad);
  const since = distances.slice(0, age + 1);
  const bad = since.filter(isBad).length;
  if (bad < 0.7 * since.length) return { kind: "intermittent", side, size, age, bad };
  const before = distances.slice(age + 1, age + 9);
  const hadBegun = median(before) > Math.max(size / 4, bars.reach(0.3, side));
  const isGradual =
    before.length === 0 ? distances.length === RECENT : before.length > 2 && hadBegun;
  return { kind: isGradual ? "drift" : "step", side, size, age, bad };
}

/** Noise has grown once runs differ from one to the next by this many times the usual. */
const UNREST = 2.5;

/** Noise that has grown, though no one run need be far out. */
function findUnrest(distances: readonly number[], side: Side, bars: Bars): Departure | undefined {
  if (distances.length < RECENT || distances[0] < bars.least) return undefined;
  if (unrestOf(distances, bars) < UNREST) return undefined;
  const size = mean(distances.toSorted(descending).slice(0, 3)) ?? 0;
  const isBad = (distance: number): boolean => distance > size / 2;
  const [age, bad] = [distances.findLastIndex(isBad), distances.filter(isBad).length];
  return size >= bars.least ? { kind: "intermittent", side, size, age, bad } : undefined;
}

/** The median change from run to run, over what it would be if the series were healthy. */
export function unrestOf(positions: readonly number[], bars: Bars): number {
  const changes = positions.slice(1).map((position, age) => Math.abs(position - positions[age]));
  // For normal noise, the two are about equal.
  return median(changes) / ((bars.reach(0.1, 1) + bars.reach(0.1, -1)) * 0.4);
}
