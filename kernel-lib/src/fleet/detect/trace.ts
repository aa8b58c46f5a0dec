import { FleetlensError } from "../../core/error";
import type { History, Series } from "../history/history";
import { rowReader, type ResultRow } from "./rows";
import { scoreHistory } from "./score-history";
import type { Scores } from "./scores";
import type { Settings } from "./settings";
import type { Placement, Witness, Workings } from "./workings";

/** All that the test did for one row. It is recorded as the test runs, never worked out again. */
export interface Trace extends Placement {
  readonly history: History;
  readonly settings: Settings;
  readonly series: Series;
  readonly row: number;
  readonly scores: Scores;
  readonly result: ResultRow;
  /** The marked rows that would otherwise be in the reference or the window. */
  readonly leftOut: readonly number[];
  /** Missing when the row is unscored. */
  readonly workings?: Workings;
}

export function traceRow(history: History, settings: Settings, series: Series, row: number): Trace {
  const witness: Witness = { row };
  const scores = scoreHistory({ ...history, series: [series] }, settings, witness);
  const { placement, workings } = witness;
  if (!placement) {
    throw new FleetlensError(
      `This measurement lacks ${settings.metrics.join(" or ")}, so it is not in the test. ` +
        "Take a row of result.rows().",
    );
  }
  const from = placement.since?.time ?? -Infinity;
  const leftOut: number[] = [];
  for (let earlier = series.start; earlier < row; earlier++) {
    if (scores.marked[earlier] && history.time[earlier] >= from) leftOut.push(earlier);
  }
  const result = rowReader(history, settings, scores)(series, row);
  return { ...placement, history, settings, series, row, scores, result, leftOut, workings };
}
