import { FleetlensError } from "../../core/error";
import {
  aNumber,
  checkOptions,
  numberFrom,
  required,
  wholeFrom,
  withoutNulls,
  type Rules,
} from "../../core/options";
import { sideOf } from "./judge";
import { verdictOf, type Verdict } from "./scores";
import { testSettings, type DetectOptions } from "./settings";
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

const finite = required(aNumber("a finite number", Number.isFinite));
const RULES: Rules = { mean: finite, sd: required(numberFrom(0)), n: wholeFrom(2), value: finite };

/**
 * The test for one value, against a reference given by its figures.
 *
 * @example
 * predictionRegion({ mean: 64.7, sd: 3.2, value: 70, distribution: "normal" }).score; // 3.02
 */
export function predictionRegion(options: RegionOptions): Region {
  checkOptions(withoutNulls(options), RULES, ["window", "confidence", "distribution", "sdFloor"]);
  const { mean, sd, value } = options;
  const { distribution, window, confidence, sdFloor } = testSettings(options);
  if (distribution === "f" && options.n === undefined) {
    throw new FleetlensError(
      'The F distribution needs the size of the reference. Give n, or distribution: "normal".',
    );
  }
  const yardstick = yardsticks({ distribution, window, confidence })(options.n ?? 2);
  const spread = flooredSd(sd, mean, value, sdFloor) * yardstick.spread;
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
