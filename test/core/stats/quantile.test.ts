import { expect, it } from "vitest";
import { median, quantiles } from "../../../kernel-lib/src/core/stats/quantile";

it("interpolates between neighbours", () => {
  expect(quantiles([40, 10, 20], [0, 0.25, 1])).toEqual([10, 15, 40]);
});

it("takes the median in numeric order, and leaves its input alone", () => {
  expect(median(Object.freeze([100, 9, 20, 1]))).toBe(14.5);
  expect(median([])).toBeNaN();
});

it("leaves missing values out", () => {
  expect(median([NaN, 3, NaN, 1, NaN])).toBe(2);
  expect(median([NaN])).toBeNaN();
  expect(quantiles([5, NaN, 1], [0, 1])).toEqual([1, 5]);
});
