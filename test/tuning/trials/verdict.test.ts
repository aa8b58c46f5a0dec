import { randomLcg, randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { judgeShift } from "../../../kernel-lib/src/tuning/trials/verdict";

const [LEVEL, FRAMES, SETTLING] = [0.01, 20, 5];
type Noise = (length: number, normal: () => number) => number[];

const autoregression =
  (correlation: number): Noise =>
  (length, normal) => {
    let value = normal();
    const step = Math.sqrt(1 - correlation ** 2);
    return Array.from({ length }, () => (value = correlation * value + step * normal()));
  };
const white = autoregression(0);
/** A rate over `window` scrapes, each of which is read `repeats` times. */
const prometheus =
  (window: number, repeats: number): Noise =>
  (length, normal) => {
    const scrapes = white(length + window, normal);
    const rate = (first: number) => scrapes.slice(first, first + window).reduce((a, b) => a + b);
    return Array.from(
      { length },
      (_, frame) => rate(Math.floor(frame / repeats)) / Math.sqrt(window),
    );
  };

/** The share of trials that stand out, with `shift` in standard deviations of the noise. */
function alarms(noise: Noise, shift: number, trials: number, frames = FRAMES) {
  const normal = randomNormal.source(randomLcg(0.42))();
  const verdicts = Array.from({ length: trials }, () => {
    const values = noise(2 * frames + SETTLING, normal);
    const after = values.slice(-frames).map((value) => value + shift);
    return judgeShift(values.slice(0, frames), after, LEVEL).verdict;
  });
  return verdicts.filter((verdict) => verdict === "lower" || verdict === "higher").length / trials;
}

test.each<[string, Noise, number]>([
  ["independent frames", white, FRAMES],
  ["a correlation of 0.5", autoregression(0.5), FRAMES],
  ["a correlation of 0.9", autoregression(0.9), FRAMES],
  ["a correlation of 0.9, in short trials", autoregression(0.9), 6],
  ["bursts", (...args) => autoregression(0.5)(...args).map(Math.exp), FRAMES],
  [
    "drift under jitter",
    (n, normal) => autoregression(0.95)(n, normal).map((x) => x + normal()),
    FRAMES,
  ],
  ["Prometheus's windows and repeats", prometheus(4, 15), 150],
])("false alarms keep to the level with %s", { tags: "long" }, (_, noise, frames) => {
  const trials = 1500;
  const samplingError = Math.sqrt(LEVEL / trials);
  expect(alarms(noise, 0, trials, frames)).toBeLessThan(LEVEL + 3 * samplingError);
});

test("a real shift is found", () => {
  expect(alarms(white, 4, 200)).toBeGreaterThan(0.9);
  expect(alarms(autoregression(0.9), -10, 200)).toBeGreaterThan(0.95);
  expect(alarms(prometheus(4, 15), 10, 200, 150)).toBeGreaterThan(0.95);
});

test("few frames, or many that repeat, give no verdict", () => {
  const varied = [50, 51, 49, 52, 50, 48];
  expect(judgeShift([100, 101, 99, 100], varied, LEVEL)).toEqual({
    verdict: "too few frames",
    explanation: "Too few frames to tell: 4 frames before and 6 after, and each side needs 5.",
  });
  const repeated = (...values: number[]) => values.flatMap((value) => Array(15).fill(value));
  expect(judgeShift(repeated(100, 101), repeated(50, 51), LEVEL).explanation).toMatch(
    /hold 2 and 2 fresh/,
  );
  expect(judgeShift(repeated(100), repeated(50), LEVEL).verdict).toBe("too few frames");
  expect(judgeShift(repeated(0), repeated(0), LEVEL).verdict).toBe("unchanged");
  expect(judgeShift(repeated(0), varied, LEVEL).verdict).toBe("higher");
});
