import { describe, expect, it } from "vitest";
import { Covariance } from "../../../kernel-lib/src/core/stats/covariance";

function covarianceOf(points: number[][]) {
  const covariance = new Covariance(points[0].length);
  for (const point of points) covariance.add(point);
  return covariance;
}

const xs = [1, 2, 3, 4, 5];
const ys = [2, 1, 4, 3, 5];

describe("Covariance", () => {
  // μ = (3, 3) and S = [[2.5, 2], [2, 2.5]], so a step of (1, −1) has a squared distance of 4.
  it.each([
    [1, 1],
    [1e-11, 1e9],
  ])("measures the Mahalanobis distance at scales %d and %d", (xScale, yScale) => {
    const covariance = covarianceOf(xs.map((x, i) => [x * xScale, ys[i] * yScale]));
    expect(covariance.squaredDistance([4 * xScale, 2 * yScale])).toBeCloseTo(4, 10);
  });

  it("has no distance when a variable is constant", () => {
    expect(covarianceOf(xs.map((x) => [x, 0.1])).squaredDistance([1, 1])).toBeNaN();
  });

  it("has no distance when a variable follows from the others", () => {
    const covariance = covarianceOf(xs.map((x, i) => [x, ys[i], 0.1 * x - 0.7 * ys[i]]));
    expect(covariance.squaredDistance([1, 1, 1])).toBeNaN();
  });
});
