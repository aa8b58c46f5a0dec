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
};
