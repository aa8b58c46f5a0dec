import { describe, expect, it } from "vitest";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import type { DetectOptions } from "../../../kernel-lib/src/fleet/detect/settings";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { gaussianHistory } from "../../support/gaussian-history";

const REFERENCE = 10;
const TRIALS = 60_000;
/** A calibrated test strays this many binomial deviations about once in 10,000 simulations. */
const TOLERANCE = 4;

/** How far the number of alarms is from the stated one, in binomial standard deviations. */
function excessAlarms(history: History, options: Omit<DetectOptions, "metric">) {
  const metric = history.metrics.map(({ name }) => name);
  const { abnormal, scored, expectedShare } = detect(history, { metric, ...options }).summary();
  expect(scored).toBeGreaterThanOrEqual(TRIALS);
  const expected = scored * expectedShare;
  return (abnormal - expected) / Math.sqrt(expected * (1 - expectedShare));
}

// Overlapping windows depend on each other, so each series is just long enough for one verdict.
const oneVerdictEach = (window: number, metrics: number) =>
  gaussianHistory(TRIALS, REFERENCE + window, metrics);

describe("false alarms on Gaussian data", { tags: "long" }, () => {
  it.each([
    [1, 1],
    [5, 1],
    [1, 3],
    [5, 3],
  ])("come at the stated rate with a window of %d and %d metrics", (window, metrics) => {
    const excess = excessAlarms(oneVerdictEach(window, metrics), { window, confidence: 0.98 });
    expect(Math.abs(excess)).toBeLessThan(TOLERANCE);
  });

  // At a window of 1, the successive verdicts of a Gaussian series are independent.
  it.each([1, 3])("come once in 10,000 by default, as references of %d metrics grow", (metrics) => {
    const excess = excessAlarms(gaussianHistory(20_000, 60, metrics), {});
    expect(Math.abs(excess)).toBeLessThan(TOLERANCE);
  });

  it.each([1, 5])("are too many with the normal distribution and a window of %d", (window) => {
    const options = { window, confidence: 0.98, distribution: "normal" } as const;
    expect(excessAlarms(oneVerdictEach(window, 1), options)).toBeGreaterThan(TOLERANCE);
  });
});
