import { describe, expect, it } from "vitest";
import { momentsOf } from "../../../kernel-lib/src/core/stats/moments";

describe("momentsOf", () => {
  it("gives the mean and the sample deviation", () => {
    const { count, mean, sd } = momentsOf([2, 4, 9]);
    expect([count, mean, sd]).toEqual([3, 5, Math.sqrt(13)]);
  });

  it("keeps a small spread around a large mean", () => {
    expect(momentsOf([1e9 - 1, 1e9, 1e9 + 1]).sd).toBeCloseTo(1, 9);
  });

  it("has no deviation for one value", () => {
    expect(momentsOf([3]).sd).toBeNaN();
  });
});
