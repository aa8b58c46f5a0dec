import { median } from "../../core/stats/quantile";
import type { Side } from "../account/yardstick";
import type { AlertKind } from "./alert";
import type { Bars } from "./bars";
import { RECENT } from "./trace";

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

/** Tells a step from a drift or an intermittent fault, and dates it. `distances` begin at the newest. */
export function shapeOf(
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
    .filter((distance) => distance > Math.max(size / 2, bars.reach(0.01, side)));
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
