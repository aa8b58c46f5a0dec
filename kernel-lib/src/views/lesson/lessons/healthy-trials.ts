import { randomLcg, randomNormal } from "d3-random";
import { Moments } from "../../../core/stats/moments";
import { predictionRegion, type RegionOptions } from "../../../fleet/detect/prediction-region";

export const TRIALS = 10_000;
export const LARGEST_REFERENCE = 40;

/** Healthy CPUs of true mean 0 and true deviation 1: each one's reference, and its next value. */
export interface Trials {
  readonly mean: Float64Array;
  readonly sd: Float64Array;
  readonly next: Float64Array;
}

let bySize: Trials[] | undefined;

/** The same CPUs for every `n`, so that a figure changes smoothly as their references grow. */
export function healthyTrials(n: number): Trials {
  return (bySize ??= simulate())[n];
}

function simulate(): Trials[] {
  const gaussian = randomNormal.source(randomLcg(1966))();
  const next = new Float64Array(TRIALS).map(gaussian);
  const references = Array.from(next, () => new Moments());
  return Array.from({ length: LARGEST_REFERENCE + 1 }, () => {
    const mean = next.map((_, trial) => references[trial].mean);
    const sd = next.map((_, trial) => references[trial].sd);
    for (const reference of references) reference.add(gaussian());
    return { mean, sd, next };
  });
}

export type Test = Pick<RegionOptions, "confidence" | "distribution" | "window"> & {
  readonly n: number;
};

/** In the reference's deviations. The region scales with them, so one call serves every trial. */
export function halfWidth(test: Test): number {
  return predictionRegion({ ...test, mean: 0, sd: 1, value: 0 }).upper;
}

/** The share of trials that raise an alarm when the whole window is `shift` deviations higher. */
export function alarmShare(test: Test, shift = 0): number {
  const { mean, sd, next } = healthyTrials(test.n);
  const reach = halfWidth(test);
  // The mean of r independent values varies as one value does, divided by √r.
  const noise = 1 / Math.sqrt(test.window ?? 1);
  let alarms = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    if (Math.abs(shift + noise * next[trial] - mean[trial]) > reach * sd[trial]) alarms++;
  }
  return alarms / TRIALS;
}
