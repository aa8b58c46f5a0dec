import { median } from "../../core/stats/quantile";
import type { Side } from "../account/yardstick";
import type { Bars } from "./bars";
import type { Departure } from "./shape";
import { RECENT } from "./trace";

/** Noise has grown once runs differ from one to the next by this many times the usual. */
const UNREST = 2.5;

/** Noise that has grown, though no one run need be far out. */
export function findUnrest(
  distances: readonly number[],
  side: Side,
  bars: Bars,
): Departure | undefined {
  if (distances.length < RECENT) return undefined;
  const [lowest, highest] = [Math.min(...distances), Math.max(...distances)];
  if (highest - lowest < 2 * bars.least || !(unrestOf(distances, bars) >= UNREST)) return undefined;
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
