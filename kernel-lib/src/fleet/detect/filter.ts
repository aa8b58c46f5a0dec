import { unknownName } from "../../core/names";
import { rejectUnknownOptions } from "../../core/options";
import { readTimeSpan, type TimeOption } from "../../core/time/option";
import { timeZoneOf, type History } from "../history/history";
import type { Track } from "./cadence";
import { isAbnormal, verdictOf, type Scores, type Verdict } from "./scores";

type Names = string | number | readonly (string | number)[];

/** A row is kept when it passes every condition given. */
export interface RowFilter<Time extends TimeOption = Date> {
  readonly cluster?: Names;
  readonly node?: Names;
  readonly cpu?: Names;
  readonly verdict?: Verdict | readonly Verdict[];
  /** True for `high`, `low` and `anomalous` rows; false for the rest. */
  readonly abnormal?: boolean;
  readonly outlier?: boolean;
  /** Looks only at the last measurement of each series. */
  readonly latest?: boolean;
  /** At or after this time. One that names no zone is in the zone that the history was read with. */
  readonly since?: Time;
  /** Before this time. */
  readonly until?: Time;
}

const SERIES_KEYS = ["cluster", "node", "cpu"] as const;
const ROW_KEYS = ["verdict", "abnormal", "outlier", "latest", "since", "until"];
const VERDICTS: readonly Verdict[] = ["normal", "high", "low", "anomalous", "unscored"];

export function selectRows(
  history: History,
  scores: Scores,
  tracks: readonly Track[],
  filter: RowFilter<TimeOption>,
): Track[] {
  rejectUnknownOptions(filter, [...SERIES_KEYS, ...ROW_KEYS]);
  const verdicts = knownNames("verdict", filter.verdict ?? VERDICTS, VERDICTS);
  const { since, until } = readTimeSpan(filter, { timeZone: timeZoneOf(history) });
  const { abnormal, outlier, latest } = filter;
  const passes = (row: number): boolean =>
    history.time[row] >= since &&
    history.time[row] < until &&
    (abnormal === undefined || isAbnormal(scores.outcome[row]) === abnormal) &&
    (outlier === undefined || (scores.marked[row] === 1) === outlier) &&
    verdicts.has(verdictOf(scores.outcome[row]));

  let selected = tracks;
  for (const key of SERIES_KEYS) {
    const wanted = filter[key];
    if (wanted === undefined) continue;
    const known = tracks.map(({ series }) => series[key]);
    const names = knownNames(key, wanted, known);
    selected = selected.filter(({ series }) => names.has(series[key]));
  }
  return selected.map(({ series, rows }) => ({
    series,
    rows: (latest ? rows.slice(-1) : rows).filter(passes),
  }));
}

function knownNames(kind: string, wanted: Names, known: readonly string[]): Set<string> {
  const names = [wanted].flat().map(String);
  const knownSet = new Set(known);
  const unknown = names.find((name) => !knownSet.has(name));
  if (unknown !== undefined) throw unknownName(kind, unknown, [...knownSet]);
  return new Set(names);
}
