import { median } from "../../core/stats/quantile";
import type { Side } from "../account/yardstick";
import type { AlertKind } from "./alert";
import { RECENT, type Trace } from "./trace";

/** The chance that one rule fires on one run of a healthy series. */
export const FALSE_ALARM = 5e-7;

/** "At least `bad` of the last `runs`". Fewer runs must lie further out. */
const RULES = [
  { bad: 2, runs: 2 },
  { bad: 3, runs: 3 },
  { bad: 4, runs: 4 },
  { bad: 5, runs: 5 },
  { bad: 6, runs: 7 },
  { bad: 9, runs: 12 },
  { bad: 16, runs: RECENT },
  { bad: 3, runs: 12 },
  { bad: 4, runs: RECENT },
  { bad: 6, runs: RECENT },
];

/**
 * One run alone opens an alert only when it is off by this many least changes, and by this many times
 * its bar. Even quiet benchmarks lose a tenth or a third in one run of thousands.
 */
const GROSS = { least: 15, bar: 3 };
/** An improvement is in no hurry to be told, so it needs this much more evidence, and must be steady. */
const NOTICE_CAUTION = 100;

/** What the runs of one series are measured against. */
export interface Bars {
  /** The distance that one of its healthy runs passes with this chance. */
  readonly reach: (chance: number, side: Side) => number;
  readonly least: number;
  readonly persistence: number;
}

/** Runs that have left their level. */
export interface Departure {
  readonly kind: Exclude<AlertKind, "failed" | "silent">;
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
  for (const { bad, runs } of RULES) {
    const isSparse = runs > 2 * bad;
    if (bad > off || (isBetter && isSparse)) continue;
    // A level that few runs gave may itself be the odd one, and runs that persist tell less.
    const draws = Math.min(1 + (bad - 1) * worth, Math.ceil(trace.weight / 2));
    const ways = waysToBeBad(bad, runs) ** (draws / bad);
    const bar = Math.max(bars.reach((alarm / ways) ** (1 / draws), side) + doubt, bars.least / 2);
    if (!(distances[0] > bar)) continue;
    const beyond = distances.slice(0, runs).filter((distance) => distance > bar);
    const size = beyond.length >= bad ? median(beyond) : NaN;
    if (!(size >= bars.least) || isSmallShift(size)) continue;
    const departure = shapeOf(distances, side, size, isSparse, bars);
    if (!isBetter || departure.kind !== "intermittent") return departure;
  }
  return isBetter ? undefined : findUnrest(distances, side, bars);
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
  const earlier = distances
    .slice(age + 1)
    .filter((distance) => distance > Math.max(0.7 * size, bars.reach(0.002, side)));
  if ((isSparse && age < 4) || earlier.length > 1) age = distances.findLastIndex(isBad);
  const since = distances.slice(0, age + 1);
  const bad = since.filter(isBad).length;
  if (bad < 0.7 * since.length) return { kind: "intermittent", side, size, age, bad };
  const before = distances.slice(age + 1, age + 5);
  const hadBegun = before.length > 2 && median(before) > Math.max(size / 4, bars.reach(0.2, side));
  const [newer, older] = [since.slice(0, age >> 1), since.slice((age >> 1) + 1)].map(median);
  const isGrowing = age >= 5 && newer - older > size / 5;
  const isGradual = hadBegun || isGrowing || age === RECENT - 1;
  return { kind: isGradual ? "drift" : "step", side, size, age, bad };
}

/** Noise has grown once runs differ from one to the next by this many times the usual. */
const UNREST = 2.5;

/** Noise that has grown, though no one run need be far out. */
function findUnrest(distances: readonly number[], side: Side, bars: Bars): Departure | undefined {
  if (distances.length < RECENT) return undefined;
  const [lowest, highest] = [Math.min(...distances), Math.max(...distances)];
  if (highest - lowest < 2 * bars.least || unrestOf(distances, bars) < UNREST) return undefined;
  const isBad = (distance: number): boolean => distance > highest / 2;
  const [age, bad] = [distances.findLastIndex(isBad), distances.filter(isBad).length];
  return highest >= bars.least
    ? { kind: "intermittent", side, size: highest, age, bad }
    : undefined;
}

/** The median change from run to run, over what it would be if the series were healthy. */
export function unrestOf(positions: readonly number[], bars: Bars): number {
  const changes = positions.slice(1).map((position, age) => Math.abs(position - positions[age]));
  // For normal noise, the two are about equal.
  return median(changes) / ((bars.reach(0.1, 1) + bars.reach(0.1, -1)) * 0.4);
}
