/**
 * Each exercise's answer, worked out without fleetlens, and a likely slip with a word of its hint.
 * Every lesson needs a row.
 */
export const ANSWERS: Record<string, { right: number; slip: number; hint: string }> = {
  // SciPy: 58 + 2.5 * norm.isf(0.0005)
  "too-hot": { right: 66.2, slip: 49.8, hint: "too cold" },
  // SciPy: 200 * t.sf(norm.isf(0.005) / sqrt(1 + 1/4), 3)
  "why-f": { right: 10, slip: 1, hint: "promise" },
  // SciPy: the first r with nct.sf(t.isf(0.0005, 29), 29, 2.5 / sqrt(1/r + 1/30)) >= 0.75
  "brutal-or-long-term": { right: 4, slip: 3, hint: "misses" },
  // SciPy, on the lesson's noise: mean + t.isf(0.00005, n - 1) * sd * sqrt(1 + 1/n) for days 30 to
  // 89, less the same without day 60
  "changes-and-outliers": { right: 8.3, slip: 76.7, hint: "subtract" },
  // SciPy, on the lesson's reference: brentq for where the statistic reaches f.isf(0.0001, 2, 98)
  "several-metrics": { right: 60.7, slip: 69.8, hint: "temperature alone" },
  // SciPy, on the lesson's noise: 227 values outside their t intervals, in 28,500 tests
  "heavy-tails": { right: 80, slip: 227, hint: "Divide" },
  // NumPy, with x = arange(149): (149 - x.mean()) / x.std(ddof=1)
  drift: { right: 1.74, slip: 7.55, hint: "in degrees" },
  // SciPy: 100 * binom.sf(0, 400 * 3 * 7, 0.0001)
  "many-cpus": { right: 56.8, slip: 84, hint: "Adding" },
  // SciPy, with no noise: the first n with sqrt(n / 3 * (n + 2) / (n + 4)) > t.isf(0.00005, n + 2)
  "broken-node": { right: 55, slip: 40, hint: "too few" },
};
