import {
  chosenSeries,
  findMetric,
  type Change,
  type History,
  type Series,
} from "../history/history";
import { entryFinder, outlierFinder } from "../history/log-entries";
import { createJudge, type Judge } from "./judge";
import { emptyColumns, Outcome, type ScoreColumns, type Scores } from "./scores";
import { referenceNeeded, type Settings } from "./settings";
import type { Witness } from "./workings";

/** Runs the prediction-region test of docs/reference/methods.md, in one pass over each series. */
export function scoreHistory(history: History, settings: Settings, witness?: Witness): Scores {
  const columns = settings.metrics.map((name) => findMetric(history, name).values);
  const scores = emptyColumns(history.length, settings.window === 1 ? columns[0] : undefined);
  const judge = createJudge(columns, settings, scores);
  const changesOf = entryFinder(history.changes);
  const findOutlier = history.outliers.length > 0 ? outlierFinder(history) : undefined;
  for (const series of chosenSeries(history, settings)) {
    scores.outcome.fill(Outcome.shortReference, series.start, series.end);
    for (const column of columns) leaveOutMissing(column, series, scores);
    for (let row = series.start; findOutlier && row < series.end; row++) {
      if (scores.outcome[row] !== Outcome.absent && findOutlier(series, row))
        scores.marked[row] = 1;
    }
    scoreSeries(history, series, changesOf(series), settings, judge, scores, witness);
  }
  let score: Float64Array | undefined;
  return {
    ...scores,
    scoreAt: (row) => judge.scoreAt(row),
    get score() {
      return (score ??= allScores(judge, history.length));
    },
  };
}

function allScores(judge: Judge, length: number): Float64Array {
  const score = new Float64Array(length);
  for (let row = 0; row < length; row++) score[row] = judge.scoreAt(row);
  return score;
}

function leaveOutMissing(column: Float64Array, { start, end }: Series, scores: ScoreColumns): void {
  for (let row = start; row < end; row++) {
    if (Number.isNaN(column[row])) scores.outcome[row] = Outcome.absent;
  }
}

/** The row from which on none of a series is missing or marked. */
function afterLastGap({ start, end }: Series, { outcome, marked }: ScoreColumns): number {
  const lastAbsent = outcome.subarray(start, end).lastIndexOf(Outcome.absent);
  return start + 1 + Math.max(lastAbsent, marked.subarray(start, end).lastIndexOf(1));
}

function scoreSeries(
  history: History,
  series: Series,
  changes: readonly Change[],
  settings: Settings,
  judge: Judge,
  scores: ScoreColumns,
  witness?: Witness,
): void {
  const { window, keep } = settings;
  const needed = referenceNeeded(settings);
  const plainFrom = window === 1 && !witness ? afterLastGap(series, scores) : Infinity;

  // Positions below count unmarked rows. A marked row borrows the next one, and gives it back.
  const rows: number[] = [];
  const periodStarts = [0];
  let position = 0;
  let run = 0;
  let learned = 0;
  judge.forget();

  for (let row = series.start; row < series.end; row++) {
    if (scores.outcome[row] === Outcome.absent) continue;
    while (
      periodStarts.length <= changes.length &&
      history.time[row] >= changes[periodStarts.length - 1].time
    ) {
      periodStarts.push(position);
    }
    // A run reaches `keep` rows into the next period; the earliest that reaches this row judges it.
    while (run + 1 < periodStarts.length && position - periodStarts[run + 1] >= keep) {
      learned = periodStarts[++run];
      judge.forget();
    }
    while (learned <= position - window) judge.learn(rows[learned++]);

    // With no change to come and enough learned, every later row is judged in the same way.
    const isSettled = run === changes.length && learned - periodStarts[run] >= needed;
    if (isSettled && row >= plainFrom && judge.judgeEach) return judge.judgeEach(row, series.end);

    rows[position] = row;
    scores.n[row] = learned - periodStarts[run];
    const watching = witness?.row === row ? witness : undefined;
    if (watching) {
      const period = periodStarts.length - 1;
      watching.placement = {
        reference: rows.slice(periodStarts[run], learned),
        window: rows.slice(learned, position + 1),
        since: run > 0 ? changes[run - 1] : undefined,
        kept:
          period > run
            ? { change: changes[period - 1], rank: position - periodStarts[period] + 1 }
            : undefined,
      };
    }
    if (scores.marked[row] && window > 1) scores.outcome[row] = Outcome.markedInWindow;
    else if (scores.n[row] >= needed) judge.judge(rows, position, watching);
    if (!scores.marked[row]) position++;
  }
}
