import { unknownName } from "../../core/names";
import { eitherSpelling, rejectUnknownOptions } from "../../core/options";
import { readTimeSpan, type TimeOption } from "../../core/time/option";
import type { AnyTrack, Track } from "../account/cadence";
import { timeSpellingOf, type History, type Series } from "../history/history";
import { findSeries } from "../history/node-index";
import { isAbnormal, verdictOf, type Scores, type Verdict } from "./scores";

type Names = string | number | readonly (string | number)[];

/** A row is kept when it passes every condition given. */
export interface RowFilter<Time extends TimeOption = Date> {
  readonly cluster?: Names;
  /** Names, or node lists such as `"13-16"` and `"dahu-[13-16]"`. */
  readonly node?: Names;
  readonly cpu?: Names;
  /** The same as `cluster`. */
  readonly clusters?: Names;
  /** The same as `node`. */
  readonly nodes?: Names;
  /** The same as `cpu`. */
  readonly cpus?: Names;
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
  tracks: readonly AnyTrack[],
  filter: RowFilter<TimeOption>,
): Track[] {
  rejectUnknownOptions(filter, [...SERIES_KEYS.flatMap((key) => [key, `${key}s`]), ...ROW_KEYS]);
  const verdicts = knownNames("verdict", filter.verdict ?? VERDICTS, VERDICTS);
  const { since, until } = readTimeSpan(filter, timeSpellingOf(history));
  const { abnormal, outlier, latest } = filter;
  const passes = (row: number): boolean =>
    history.time[row] >= since &&
    history.time[row] < until &&
    (abnormal === undefined || isAbnormal(scores.outcome[row]) === abnormal) &&
    (outlier === undefined || (scores.marked[row] === 1) === outlier) &&
    verdicts.has(verdictOf(scores.outcome[row]));

  let selected = tracks;
  for (const key of SERIES_KEYS) {
    const wanted = eitherSpelling(filter, key)?.value as Names | undefined;
    if (wanted === undefined) continue;
    const kept = new Set(
      seriesNamed(
        tracks.map(({ series }) => series),
        key,
        wanted,
      ),
    );
    selected = selected.filter(({ series }) => kept.has(series));
  }
  return selected.map(({ series, rows }) => ({
    series,
    rows: [...(latest ? rows.slice(-1) : rows)].filter(passes),
  }));
}

function seriesNamed(
  all: readonly Series[],
  key: (typeof SERIES_KEYS)[number],
  wanted: Names,
): Series[] {
  if (key === "node") return findSeries(all, [wanted].flat().map(String));
  const names = knownNames(
    key,
    wanted,
    all.map((series) => series[key]),
  );
  return all.filter((series) => names.has(series[key]));
}

function knownNames(kind: string, wanted: Names, known: readonly string[]): Set<string> {
  const names = [wanted].flat().map(String);
  const knownSet = new Set(known);
  const unknown = names.find((name) => !knownSet.has(name));
  if (unknown !== undefined) throw unknownName(kind, unknown, [...knownSet]);
  return new Set(names);
}
