import type { History } from "../history/history";

/**
 * Whether a row's value of a metric comes from a run that went wrong, and so says nothing of the
 * node's level. `isPositive` is that of the metric. A missing value is not judged here, since the
 * row may be of another benchmark.
 */
export function isFailedRun(
  { failed }: History,
  row: number,
  value: number,
  isPositive: boolean,
): boolean {
  if (Number.isNaN(value)) return false;
  return failed?.[row] === 1 || !Number.isFinite(value) || (isPositive && value <= 0);
}
