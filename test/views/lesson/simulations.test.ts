import { expect, test } from "vitest";
import { predictionRegion } from "../../../kernel-lib/src";
import {
  alarmShare,
  healthyTrials,
  TRIALS,
} from "../../../kernel-lib/src/views/lesson/lessons/healthy-trials";
import {
  BEFORE,
  shiftedFleet,
  watchFleet,
} from "../../../kernel-lib/src/views/lesson/lessons/shifted-fleet";

/** Within four standard errors of the exact chance. */
function expectShare(share: number, chance: number, trials = TRIALS) {
  expect(Math.abs(share - chance)).toBeLessThan(4 * Math.sqrt((chance * (1 - chance)) / trials));
}

test("counting with one region gives what judging each trial gives", () => {
  const settings = { n: 6, confidence: 0.9, distribution: "normal" } as const;
  const { mean, sd, next } = healthyTrials(settings.n);
  const alarms = next.filter(
    (value, at) =>
      predictionRegion({ ...settings, mean: mean[at], sd: sd[at], value }).verdict !== "normal",
  );
  expect(alarmShare(settings)).toBe(alarms.length / TRIALS);
});

// SciPy: 2 * t.sf(norm.isf(0.005) / sqrt(1 + 1/n), n - 1)
test.each([
  [3, 0.1554],
  [5, 0.0784],
  [40, 0.015],
])("with a reference of %i, F keeps its promise and normal does not", (n, chance) => {
  expectShare(alarmShare({ n, confidence: 0.99 }), 0.01);
  expectShare(alarmShare({ n, confidence: 0.99, distribution: "normal" }), chance);
});

// SciPy: nct.sf(t.isf(0.00005, 29), 29, 3 / sqrt(1/r + 1/30))
test.each([
  [1, 0.0954],
  [5, 0.933],
])("a window of %i has the power that theory gives, and detect agrees", (window, power) => {
  expectShare(alarmShare({ n: BEFORE, window, confidence: 0.9999 }, 3), power);
  expectShare(watchFleet(shiftedFleet(3), window, 0.9999).caught[window], power, 400);
});

test("a single measurement is the first to catch a large shift", () => {
  const [single, windowed] = [1, 10].map((window) => watchFleet(shiftedFleet(8), window, 0.9999));
  expect(single.caught[1]).toBeGreaterThan(0.95);
  expect(windowed.caught[1]).toBeLessThan(0.1);
});
