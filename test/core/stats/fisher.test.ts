import { describe, expect, it } from "vitest";
import { Fisher } from "../../../kernel-lib/src/core/stats/fisher";

describe("Fisher", () => {
  // From SciPy 1.18: f.logsf(f, d1, d2).
  it.each([
    [1, 1, 0.5, -0.49729516143405805],
    [1, 9, 1e-6, -0.0007763709719917666],
    [1, 9, 4, -2.569774269633235],
    [1, 30, 2.9, -2.3134412008084237],
    [1, 200, 900, -173.25177104258321],
    [1, 1e6, 3.1, -2.547302191677462],
    [2, 8, 19, -6.996799419237036],
    [3, 97, 0.2, -0.10964420662877283],
    [3, 97, 1e6, -499.3938162225437],
    [7, 1e4, 2.5, -4.233561980842723],
  ])("has SciPy's tail for F(%d, %d) at %d", (d1, d2, f, expected) => {
    expect(new Fisher(d1, d2).logTail(f) / expected).toBeCloseTo(1, 6);
  });

  // From SciPy 1.18: t.isf(tail / 2, d2) ** 2.
  it.each([
    [1, 1e-4, 40528472.79026844],
    [9, 0.5, 0.49381841553479267],
    [9, 1e-4, 43.47665001781678],
    [9, 1e-9, 658.2440722742447],
    [200, 1e-4, 15.764845247794833],
    [200, 1e-15, 76.23565095109235],
    [1e6, 0.05, 3.841468119843164],
    [30, 0.99, 0.0001597278600324243],
  ])("has SciPy's quantile for F(1, %d) at a tail of %d", (d2, tail, expected) => {
    expect(new Fisher(1, d2).upperQuantile(tail) / expected).toBeCloseTo(1, 6);
  });

  it.each([1e3, 1e30, 1e300])("follows the closed form of F(2, d) out to %d", (f) => {
    const d = 400;
    const exact = (-d / 2) * Math.log1p((2 * f) / d);
    expect(new Fisher(2, d).logTail(f) / exact).toBeCloseTo(1, 9);
  });

  it("is certain to exceed 0", () => {
    expect(new Fisher(1, 9).logTail(0)).toBe(0);
  });
});
