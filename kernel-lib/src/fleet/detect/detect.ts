import { checkArgument, objectWith } from "../../core/arguments";
import type { Rule } from "../../core/options";
import type { TimeOption } from "../../core/time/option";
import { packedTracksOf, type AnyTrack } from "../account/cadence";
import { aHistory, chosenSeries, type History } from "../history/history";
import { selectRows, type RowFilter } from "./filter";
import { resultCsv, rowReader, type ResultRow } from "./rows";
import { scoreHistory } from "./score-history";
import { Outcome, type Scores } from "./scores";
import { resolveSettings, type DetectOptions, type Settings } from "./settings";
import { summarise, type Summary } from "./summary";

/** Iterating over it gives every row, without holding them all in memory. */
export interface Result extends Iterable<ResultRow> {
  readonly history: History;
  readonly settings: Settings;
  /** A row per measurement, by series and then by time. */
  rows(filter?: RowFilter<TimeOption>): ResultRow[];
  summary(): Summary;
  /** The same rows as `fleetlens check --format csv` gives, and a column that marks synthetic data. */
  toCsv(filter?: RowFilter<TimeOption>): string;
}

/**
 * Tests each measurement against the earlier ones of its series. The settings of another result
 * serve as options too.
 *
 * @example
 * const result = detect(history, { cluster: "dahu", metric: "mean_temperature" });
 * result.rows({ abnormal: true, latest: true });
 */
export function detect(history: History, options: Partial<DetectOptions> = {}): Result {
  checkArgument("detect", history, aHistory);
  const settings = resolveSettings(options, history.metrics);
  const scores = scoreHistory(history, settings);
  let tracks: AnyTrack[] | undefined;
  const tested = (): AnyTrack[] =>
    (tracks ??= packedTracksOf(
      chosenSeries(history, settings),
      (row) => scores.outcome[row] !== Outcome.absent,
    ));
  const result: Result = {
    history,
    settings,
    rows(filter = {}) {
      const read = rowReader(history, settings, scores);
      return selectRows(history, scores, tested(), filter).flatMap(({ series, rows }) =>
        rows.map((row) => read(series, row)),
      );
    },
    *[Symbol.iterator]() {
      const read = rowReader(history, settings, scores);
      for (const { series, rows } of tested()) for (const row of rows) yield read(series, row);
    },
    toCsv: (filter) => resultCsv(filter ? result.rows(filter) : result, history.synthetic),
    summary: () => summarise(history, settings, scores, tested()),
  };
  scoresByResult.set(result, scores);
  return result;
}

const scoresByResult = new WeakMap<Result, Scores>();

/** The columns behind a result, which its public interface does not show. */
export function scoresOf(result: Result): Scores {
  return scoresByResult.get(result) ?? scoreHistory(result.history, result.settings);
}

export const aResult: Rule = objectWith(
  "a result, such as detect(history, options) gives",
  "history",
  "settings",
);
