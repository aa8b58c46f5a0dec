import { expect, it } from "vitest";
import { median, quantileOfSorted } from "../../../kernel-lib/src/core/stats/quantile";

it("interpolates between neighbours", () => {
  const quantiles = [0, 0.25, 1].map((share) => quantileOfSorted([10, 20, 40], share));
  expect(quantiles).toEqual([10, 15, 40]);
});

it("takes the median in numeric order, and leaves its input alone", () => {
  expect(median(Object.freeze([100, 9, 20, 1]))).toBe(14.5);
  expect(median([])).toBeNaN();
});
