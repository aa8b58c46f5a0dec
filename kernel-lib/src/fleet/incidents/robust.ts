import { quantiles } from "../../core/stats/quantile";

/** 80% of a normal distribution lies within this many standard deviations. */
const NORMAL_80 = 1.2816;

/**
 * A robust standard deviation, made like the median absolute deviation but from the 80th percentile.
 * The median would be zero for coarse readings, such as whole degrees.
 */
export function robustSd(deviations: Float64Array): number {
  return quantiles(deviations.map(Math.abs), [0.8])[0] / NORMAL_80;
}

/** Up to `count` numbers, from `from` towards `limit`, which is left out. */
export function take(values: Float64Array, from: number, limit: number, count: number): number[] {
  const taken: number[] = [];
  const step = limit > from ? 1 : -1;
  for (let at = from; at !== limit && taken.length < count; at += step) {
    if (!Number.isNaN(values[at])) taken.push(values[at]);
  }
  return taken;
}

export const clip = (value: number, limit: number): number =>
  Math.min(Math.max(value, -limit), limit);
