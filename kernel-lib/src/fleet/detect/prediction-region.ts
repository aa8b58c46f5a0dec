import { FleetlensError } from "../../core/error";
import { rejectUnknownOptions } from "../../core/names";
import { sideOf } from "./judge";
import { verdictOf, type Verdict } from "./scores";
import {
  checkedConfidence,
  checkedDistribution,
  DEFAULTS,
  notNegative,
  wholeNumber,
  type DetectOptions,
} from "./settings";
import { flooredSd, signedScore, yardsticks } from "./yardstick";

export interface RegionOptions extends Pick<
  DetectOptions,
  "window" | "confidence" | "distribution" | "sdFloor"
> {
  /** The reference's mean. */
  readonly mean: number;
  /** The reference's standard deviation. */
  readonly sd: number;
  /** The reference's size, which the F distribution needs. */
  readonly n?: number;
  /** The value to judge. */
  readonly value: number;
}

export interface Region {
  /** The region's half-width, in spreads of the tested value. */
  readonly alpha: number;
  readonly lower: number;
  readonly upper: number;
  readonly likelihood: number;
  readonly score: number;
  readonly verdict: Verdict;
}

const OPTIONS = ["mean", "sd", "n", "value", "window", "confidence", "distribution", "sdFloor"];

/**
 * The test for one value, against a reference given by its figures.
 *
 * @example
 * predictionRegion({ mean: 64.7, sd: 3.2, value: 70, distribution: "normal" }).score; // 3.02
 */
export function predictionRegion(options: RegionOptions): Region {
  rejectUnknownOptions(options, OPTIONS);
  const { mean, value } = options;
  if (!Number.isFinite(mean) || !Number.isFinite(value)) {
    throw new FleetlensError(`mean and value must be finite numbers, not ${mean} and ${value}.`);
  }
  const distribution = checkedDistribution(options.distribution);
  if (distribution === "f" && options.n === undefined) {
    throw new FleetlensError(
      'The F distribution needs the size of the reference. Give n, or distribution: "normal".',
    );
  }
  const yardstick = yardsticks({
    distribution,
    window: wholeNumber("window", options.window ?? DEFAULTS.window, 1),
    confidence: checkedConfidence(options.confidence),
  })(wholeNumber("n", options.n ?? 2, 2));
  const sdFloor = notNegative("sdFloor", options.sdFloor ?? DEFAULTS.sdFloor);
  const spread = flooredSd(notNegative("sd", options.sd), mean, value, sdFloor) * yardstick.spread;
  const margin = spread * yardstick.reach;
  const score = signedScore(yardstick, value - mean, spread);
  return {
    alpha: yardstick.reach,
    lower: mean - margin,
    upper: mean + margin,
    likelihood: Math.exp(yardstick.logLikelihood(Math.abs(value - mean) / spread || 0)),
    score,
    verdict: verdictOf(sideOf(value - mean, margin)),
  };
}
