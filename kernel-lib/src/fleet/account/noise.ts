import { median, quantiles } from "../../core/stats/quantile";

/** 80% of a normal distribution lies within this many standard deviations. */
const NORMAL_80 = 1.2816;

/**
 * A robust standard deviation, made like the median absolute deviation but from the 80th percentile.
 * The median would be zero for coarse readings, such as whole degrees.
 */
export function robustSd(deviations: Float64Array): number {
  return quantiles(deviations.map(Math.abs), [0.8])[0] / NORMAL_80;
}

/** Half of a normal distribution lies within this many standard deviations. */
export const NORMAL_50 = 0.6745;

/** The median absolute deviation, as a standard deviation. Up to half the values may be wild. */
export function deviationSd(values: Float64Array): number {
  const centre = median(values);
  return median(values.map((value) => Math.abs(value - centre))) / NORMAL_50;
}
