import { median } from "../../core/stats/quantile";
import { robustSd } from "../account/noise";
import { resolutionOf } from "../account/resolution";
import { sampleOf } from "./readings";
import { clip, differencesOf, runningMedian } from "./robust";
import { CLIP, LONGEST_TRANSIENT } from "./thresholds";

/** Residuals this many times what the successive differences imply come from a change of level. */
const INFLATED = 2.5;
/** In more values than this, a level too brief for the running median is too few to matter. */
const LONG = 10 * LONGEST_TRANSIENT;
/** The median absolute difference of two normal values, in standard deviations. */
const NORMAL_DIFFERENCE = 0.954;

/**
 * The noise: the robust standard deviation of the residuals from a running median. In a short
 * history, a level that the median cannot follow would pass for noise. Successive differences (von
 * Neumann's estimate) see only its two ends.
 */
export function residualSd(values: Float64Array): number {
  const baseline = runningMedian(values, LONGEST_TRANSIENT);
  const sd = robustSd(values.map((value, at) => value - baseline[at]));
  if (values.length > LONG) return sd;
  const differences = differencesOf(values).map(Math.abs);
  const coarse = robustSd(differences) / Math.SQRT2;
  // Among a handful, the step itself may be the 80th percentile.
  const successive =
    differences.length < LONGEST_TRANSIENT
      ? Math.min(coarse, (2 * median(differences)) / NORMAL_DIFFERENCE)
      : coarse;
  return sd > INFLATED * successive ? successive : sd;
}

/** How much autocorrelation inflates the standard error of a mean, if the noise is AR(1). */
export function autocorrelationFactor(values: Float64Array, noise: number): number {
  const baseline = runningMedian(values, LONGEST_TRANSIENT);
  const z = values.map((value, at) => clip((value - baseline[at]) / noise, CLIP) || 0);
  const lagged = (lag: number): number =>
    z.reduce((sum, value, at) => sum + (at < lag ? 0 : value * z[at - lag]), 0);
  const correlation = Math.max(lagged(1) / lagged(0) || 0, 0);
  return Math.sqrt((1 + correlation) / (1 - correlation));
}

/** So many returns by the same small step show a scale, even if it has too few marks to tell by. */
const MANY_FLICKERS = 2;
const COARSEST_SHARE = 0.05;

/**
 * The step by which coarse readings flicker: the resolution, if a value ever leaves by one step and
 * comes back. Otherwise 0, for then the values are exact, and any change of them is one.
 */
export function flickerOf(series: readonly Float64Array[]): number {
  const moves = series.map((values) => differencesOf(values).filter((change) => change !== 0));
  const step = moves.reduce(
    (least, own) => own.reduce((less, change) => Math.min(less, Math.abs(change)), least),
    Infinity,
  );
  const isStep = (change: number): boolean => Math.abs(change) < 1.5 * step;
  let flickers = 0;
  for (const own of moves)
    for (let at = 1; at < own.length; at++)
      if (isStep(own[at]) && isStep(own[at - 1]) && own[at] * own[at - 1] < 0) flickers++;
  if (flickers === 0) return 0;
  const sample = sampleOf(series);
  const isFine = flickers >= MANY_FLICKERS && step <= COARSEST_SHARE * Math.abs(median(sample));
  return isFine || step < 1.5 * resolutionOf(sample) ? step : 0;
}
