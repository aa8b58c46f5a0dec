import { quantileOfSorted } from "../../core/stats/quantile";

/** The numbers among `values`, in increasing order. */
function sortedNumbers(values: ArrayLike<number>): Float64Array {
  // NaN sorts last.
  const sorted = new Float64Array(values).sort();
  let count = sorted.length;
  while (count > 0 && Number.isNaN(sorted[count - 1])) count--;
  return sorted.subarray(0, count);
}

/** The median of the values that are not NaN; NaN if there is none. */
export function middleOf(values: ArrayLike<number>): number {
  return quantileOfSorted(sortedNumbers(values), 0.5);
}

/** 80% of a normal distribution lies within this many standard deviations. */
const NORMAL_80 = 1.2816;

/**
 * The standard deviation that deviations from a centre would have without their outliers. It looks
 * further out than the median deviation, which is zero for coarse readings such as whole degrees.
 */
export function spreadOf(deviations: Float64Array): number {
  return quantileOfSorted(sortedNumbers(deviations.map(Math.abs)), 0.8) / NORMAL_80;
}

/** Up to `count` numbers, from `from` towards `limit`, which is left out. */
export function take(values: Float64Array, from: number, limit: number, count: number): number[] {
  const taken: number[] = [];
  const step = limit > from ? 1 : -1;
  for (let at = from; at !== limit && taken.length < count; at += step) {
    if (!Number.isNaN(values[at])) taken.push(values[at]);
  }
  return taken;
}

export const clip = (value: number, limit: number): number =>
  Math.min(Math.max(value, -limit), limit);
