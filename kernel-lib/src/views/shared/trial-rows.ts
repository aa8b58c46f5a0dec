import { formatPercent } from "../../core/format";

/** A line of a table of trials. */
export interface TrialRow {
  /** The settings, one for each of the table's setting columns. */
  readonly settings: readonly string[];
  /** One for each of its figure columns; NaN where there is none. Less is better. */
  readonly figures: readonly number[];
  /** The index of the row to measure changes against. A baseline names itself. */
  readonly baseline: number;
  /** Such as whether the change stands out from the noise. */
  readonly remark?: string;
  /** For a row with nothing to show or compare. */
  readonly isEmpty?: boolean;
}

/** Closer to zero than this, a change is rounding. */
const LEAST_CHANGE = 5e-5;

/** As a share of the baseline. NaN where either is missing, or the baseline alone is zero. */
export function changeOf(value: number, baseline: number): number {
  if (value === baseline) return 0;
  const change = baseline === 0 ? NaN : value / baseline - 1;
  return Math.abs(change) < LEAST_CHANGE ? 0 : change;
}

/** `−67%`, `+5%`, `±0%`; empty for NaN. */
export function formatChange(change: number): string {
  if (Number.isNaN(change)) return "";
  const sign = change === 0 ? "±" : change > 0 ? "+" : "";
  return sign + formatPercent(change, Math.abs(change) < 0.1 ? 2 : 3);
}
