import { describe, expect, it } from "vitest";
import { normalLogTail, normalUpperQuantile } from "../../../kernel-lib/src/core/stats/normal";

// The figures are from SciPy 1.18: norm.logsf and norm.isf.
describe("the normal distribution", () => {
  it.each([
    [0, -0.6931471805599453],
    [1.65625, -3.019295708907999],
    [3.99, -10.317893078460456],
    [4, -10.360101486527292],
    [8, -35.01343715991456],
    [40, -804.6084420137539],
    [1e4, -50000010.12927892],
  ])("has SciPy's tail at %d", (z, expected) => {
    expect(normalLogTail(z) / expected).toBeCloseTo(1, 10);
  });

  it.each([
    [0.4999, 0.0002506628300880075],
    [0.025, 1.9599639845400545],
    [5e-5, 3.890591886413094],
    [1e-9, 5.9978070150076865],
    [1e-16, 8.222082216130435],
  ])("has SciPy's quantile at a tail of %d", (tail, expected) => {
    expect(normalUpperQuantile(tail) / expected).toBeCloseTo(1, 10);
  });
});
