import { describe, expect, it } from "vitest";
import { predictionRegion } from "../../../kernel-lib/src/fleet/detect/prediction-region";

const reference = { mean: 64.7, sd: 3.2 };

describe("predictionRegion", () => {
  it("gives the worked example", () => {
    const region = predictionRegion({ ...reference, value: 70, distribution: "normal" });
    expect(region.alpha.toFixed(2)).toBe("3.89");
    expect([region.lower.toFixed(1), region.upper.toFixed(1)]).toEqual(["52.3", "77.1"]);
    expect(region.likelihood.toFixed(3)).toBe("0.049");
    expect(region.score.toFixed(2)).toBe("3.02");
    expect(region.verdict).toBe("normal");
  });

  it("changes its verdict at the edge, where the likelihood is 1 − confidence", () => {
    const at = (value: number) => predictionRegion({ ...reference, n: 12, window: 5, value });
    const { lower, upper } = at(0);
    expect(at(upper).likelihood).toBeCloseTo(1e-4, 10);
    const verdicts = [lower - 1e-6, lower + 1e-6, upper + 1e-6].map((value) => at(value).verdict);
    expect(verdicts).toEqual(["low", "normal", "high"]);
  });

  it.each(["f", "normal"] as const)("keeps %s scores finite and in order", (distribution) => {
    const scores = [70, 1e2, 1e3, 1e6, 1e12].map(
      (value) => predictionRegion({ ...reference, n: 200, value, distribution }).score,
    );
    expect(scores.every(Number.isFinite)).toBe(true);
    expect([...new Set(scores)].sort((a, b) => a - b)).toEqual(scores);
  });

  it("asks for what it lacks", () => {
    expect(() => predictionRegion({ ...reference, value: 70 })).toThrow("Give n");
    expect(() => predictionRegion({ ...reference, n: 5, value: NaN })).toThrow("finite");
    expect(() => predictionRegion({ mean: 1, sd: -1, n: 5, value: 1 })).toThrow(
      "sd takes a number from 0",
    );
  });
});
