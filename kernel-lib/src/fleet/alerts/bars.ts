import type { Side } from "../account/yardstick";

/** The chance that one rule fires on one run of a healthy series. */
export const FALSE_ALARM = 5e-7;

/** What the runs of one series are measured against. */
export interface Bars {
  /** The distance that one of its healthy runs passes with this chance. */
  readonly reach: (chance: number, side: Side) => number;
  readonly least: number;
  readonly persistence: number;
}

/** In how many ways `bad` of `runs` can be bad, given that the last one is. */
export function waysToBeBad(bad: number, runs: number): number {
  let ways = 1;
  for (let chosen = 1; chosen < bad; chosen++) ways *= (runs - chosen) / chosen;
  return ways;
}
