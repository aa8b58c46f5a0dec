export type Verdict = "unscored" | "normal" | "high" | "low" | "anomalous";

/** What became of a row. The last three are the abnormal ones. */
export const Outcome = {
  /** Not in the test: another cluster, or the metric is missing. */
  absent: 0,
  shortReference: 1,
  markedInWindow: 2,
  singular: 3,
  normal: 4,
  high: 5,
  low: 6,
  anomalous: 7,
} as const;

const SCORED_VERDICTS: readonly Verdict[] = ["normal", "high", "low", "anomalous"];

export const isScored = (outcome: number): boolean => outcome >= Outcome.normal;
export const isAbnormal = (outcome: number): boolean => outcome > Outcome.normal;
export const verdictOf = (outcome: number): Verdict =>
  isScored(outcome) ? SCORED_VERDICTS[outcome - Outcome.normal] : "unscored";

/**
 * The test's results as columns, a row per row of the history. The numbers mean something only in
 * scored rows; with several metrics, only `n` and the score do.
 */
export interface Scores {
  readonly outcome: Uint8Array;
  /** 1 where the outlier log marks the row. */
  readonly marked: Uint8Array;
  readonly n: Uint32Array;
  readonly value: Float64Array;
  readonly mean: Float64Array;
  readonly sd: Float64Array;
  /** The region is `mean ± margin`. */
  readonly margin: Float64Array;
  /** Worked out at its first use, since it takes longer than all the rest. */
  readonly score: Float64Array;
  /** The same for one row. */
  scoreAt(row: number): number;
}

export type ScoreColumns = Omit<Scores, "score" | "scoreAt">;

/** `value` is the metric's own column, where a tested value is just the measurement. */
export function emptyColumns(
  length: number,
  value: Float64Array = new Float64Array(length),
): ScoreColumns {
  return {
    outcome: new Uint8Array(length),
    marked: new Uint8Array(length),
    n: new Uint32Array(length),
    value,
    mean: new Float64Array(length),
    sd: new Float64Array(length),
    margin: new Float64Array(length),
  };
}
