import { randomLcg, randomNormal } from "d3-random";
import { detect } from "../../../fleet/detect/detect";
import type { ResultRow } from "../../../fleet/detect/rows";
import type { History } from "../../../fleet/history/history";
import { dailyHistory, dayOf } from "../simulated-history";

export const BEFORE = 30;
export const AFTER = 12;
const CPUS = 400;
const DAYS = BEFORE + AFTER;

let noise: number[] | undefined;

/** CPUs of mean 0 and deviation 1 that all step up by `shift`, with nothing in the changelog. */
export function shiftedFleet(shift: number): History {
  noise ??= Array.from({ length: CPUS * DAYS }, randomNormal.source(randomLcg(3))());
  const level = noise.map((value, row) => value + (row % DAYS < BEFORE ? 0 : shift));
  return dailyHistory({ level }, DAYS);
}

export interface Watch {
  /** The first CPU's rows. */
  readonly example: readonly ResultRow[];
  /** At `k`, the share of CPUs with an alarm in their first `k` shifted measurements. */
  readonly caught: readonly number[];
}

export function watchFleet(history: History, window: number, confidence: number): Watch {
  const result = detect(history, { metric: "level", window, confidence });
  const delays = new Map<string, number>();
  for (const row of result.rows({ abnormal: true })) {
    const delay = dayOf(row) - BEFORE;
    if (delay > 0 && !delays.has(row.node)) delays.set(row.node, delay);
  }
  const caughtBy = (count: number): number =>
    [...delays.values()].filter((delay) => delay <= count).length / CPUS;
  return {
    example: result.rows({ node: "1" }),
    caught: Array.from({ length: AFTER + 1 }, (_, count) => caughtBy(count)),
  };
}
