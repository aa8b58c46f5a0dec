import { toCsv, type CsvCell } from "../../core/table/write-csv";
import { findMetric, partFields, type History, type Series } from "../history/history";
import { isScored, Outcome, verdictOf, type Scores, type Verdict } from "./scores";
import { referenceNeeded, type Settings } from "./settings";

/**
 * The test's answer for one measurement. Its numbers are null when it is unscored; with several
 * metrics, only `n`, `score` and `likelihood` are given.
 */
export interface ResultRow {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
  /** As in its series: the part in the data's own words, if it is not "CPU" and `cpu`. */
  readonly part?: string;
  readonly jobid: string;
  readonly time: Date;
  /** Whether the outlier log marks this measurement. */
  readonly outlier: boolean;
  /** What was measured, by metric. */
  readonly measured: Readonly<Record<string, number>>;
  /** The tested value: the measurement, or the mean of its window. */
  readonly value: number | null;
  /** The size of the reference. */
  readonly n: number | null;
  readonly mean: number | null;
  /** The reference's standard deviation, before the floor. */
  readonly sd: number | null;
  readonly lower: number | null;
  readonly upper: number | null;
  /** |ln likelihood|, negative below the mean. */
  readonly score: number | null;
  readonly likelihood: number | null;
  readonly verdict: Verdict;
  /** Of a high or low verdict on a metric that says which way is better. */
  readonly effect?: "better" | "worse";
  /** Why the measurement is unscored. */
  readonly reason: string | null;
}

/** The columns of a result in a CSV or JSON file. */
export const RESULT_COLUMNS = [
  "cluster",
  "node",
  "cpu",
  "jobid",
  "time",
  "outlier",
  "value",
  "n",
  "mean",
  "sd",
  "lower",
  "upper",
  "score",
  "verdict",
] as const;

/** A row's cells, in the order of `RESULT_COLUMNS`. */
export function resultCells(row: ResultRow): CsvCell[] {
  return RESULT_COLUMNS.map((column) => (column === "time" ? row.time.toISOString() : row[column]));
}

/** Rows as CSV. `measured` names the metrics whose own values are added to the test's columns. */
export function resultCsv(
  rows: Iterable<ResultRow>,
  synthetic: boolean,
  measured: readonly string[] = [],
): string {
  const header = [...RESULT_COLUMNS, ...measured.map((name) => `measured ${name}`)];
  function* lines(): Iterable<CsvCell[]> {
    for (const row of rows) {
      const cells = [...resultCells(row), ...measured.map((name) => row.measured[name])];
      yield synthetic ? [...cells, true] : cells;
    }
  }
  return toCsv(synthetic ? [...header, "synthetic"] : header, lines());
}

export type RowReader = (series: Series, row: number) => ResultRow;

export function rowReader(history: History, settings: Settings, scores: Scores): RowReader {
  const metrics = settings.metrics.map((name) => findMetric(history, name));
  return (series, row) => {
    const outcome = scores.outcome[row];
    const scored = isScored(outcome);
    const score = scored ? scores.scoreAt(row) : null;
    const hasRegion = scored && metrics.length === 1;
    const verdict = verdictOf(outcome);
    const { better } = metrics[0];
    const hasEffect = hasRegion && better && (verdict === "high" || verdict === "low");
    return {
      cluster: series.cluster,
      node: series.node,
      ...partFields(series),
      jobid: history.jobids[history.job[row]],
      time: new Date(history.time[row]),
      outlier: scores.marked[row] === 1,
      measured: Object.fromEntries(metrics.map(({ name, values }) => [name, values[row]])),
      value: hasRegion ? scores.value[row] : null,
      n: scored ? scores.n[row] : null,
      mean: hasRegion ? scores.mean[row] : null,
      sd: hasRegion ? scores.sd[row] : null,
      lower: hasRegion ? scores.mean[row] - scores.margin[row] : null,
      upper: hasRegion ? scores.mean[row] + scores.margin[row] : null,
      score,
      likelihood: score === null ? null : Math.exp(-Math.abs(score)),
      verdict,
      ...(hasEffect && {
        effect: (verdict === "high") === (better === "higher") ? "better" : "worse",
      }),
      reason: scored ? null : reasonUnscored(outcome, scores.n[row], settings),
    };
  };
}

function reasonUnscored(outcome: number, n: number, settings: Settings): string {
  switch (outcome) {
    case Outcome.markedInWindow:
      return "An outlier enters no window.";
    case Outcome.singular:
      return "The covariance is singular: a metric is constant, or follows from the others.";
    default:
      return `The reference needs ${referenceNeeded(settings)} measurements and has ${n}.`;
  }
}
