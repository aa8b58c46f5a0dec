import { normalUpperQuantile } from "./normal";

export interface QuantilePoint {
  readonly expected: number;
  readonly observed: number;
}

/** A normal Q–Q plot: the sorted values, each with where a standard normal sample would have it. */
export function normalQuantilePlot(values: ArrayLike<number>): QuantilePoint[] {
  const sorted = Float64Array.from(values).sort();
  return Array.from(sorted, (observed, rank) => ({
    expected: expectedAtRank(rank, sorted.length),
    observed,
  }));
}

/** Where the value of a rank, from 0, lies in a standard normal sample: Φ⁻¹((rank + ½)/count). */
export function expectedAtRank(rank: number, count: number): number {
  const below = (rank + 0.5) / count;
  if (below === 0.5) return 0;
  return below < 0.5 ? -normalUpperQuantile(below) : normalUpperQuantile(1 - below);
}
