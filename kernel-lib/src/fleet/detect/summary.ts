import { lastSeen, silentTracks, type AnyTrack } from "../account/cadence";
import { partFields, type History, type Series } from "../history/history";
import { doubtsOn, hasNoValue, type Doubt } from "./doubts";
import { notesOn } from "./notes";
import { isAbnormal, isScored, Outcome, type Scores } from "./scores";
import type { Settings } from "./settings";

/** A series that stopped reporting while its cluster went on. */
export interface SilentSeries {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
  /** As in its series. */
  readonly part?: string;
  readonly lastSeen: Date;
}

export interface Summary {
  readonly series: number;
  readonly measurements: number;
  /** Rows left out because they lack a tested metric. */
  readonly missing: number;
  /** Measurements that the outlier log marks. They are in `scored` and `abnormal` too. */
  readonly outliers: number;
  readonly scored: number;
  readonly abnormal: number;
  /** `abnormal / scored`; 0 when nothing is scored. */
  readonly abnormalShare: number;
  /** The share that chance alone would give: 1 − confidence. */
  readonly expectedShare: number;
  /** Series with no verdict at all, as they have too few measurements. */
  readonly shortSeries: number;
  /** Series with no verdict at all, as their covariance is singular. */
  readonly singularSeries: number;
  readonly silent: readonly SilentSeries[];
  /** Series that still run, but whose latest verdict is no all-clear. */
  readonly doubts: readonly Doubt[];
  /** Series that have rows, but no value in any of them. */
  readonly unmeasured: readonly Pick<Series, "cluster" | "node" | "cpu" | "part">[];
  /** Sentences on what could not be tested or cannot be trusted, and why. */
  readonly notes: readonly string[];
}

export function summarise(
  history: History,
  settings: Settings,
  scores: Scores,
  tracks: readonly AnyTrack[],
): Summary {
  const measured = tracks.filter(({ rows }) => rows.length > 0);
  const { measurements, outliers, scored, abnormal } = countRows(scores, tracks);
  const facts = {
    series: measured.length,
    ...countNeverScored(scores, measured),
    measurements,
    missing: tracks.reduce((sum, { series }) => sum + series.end - series.start, -measurements),
    outliers,
    scored,
    abnormal,
    abnormalShare: scored > 0 ? abnormal / scored : 0,
    expectedShare: 1 - settings.confidence,
    silent: silentTracks(history, tracks).map((track) => {
      const { cluster, node } = track.series;
      return {
        cluster,
        node,
        ...partFields(track.series),
        lastSeen: new Date(lastSeen(history, track)),
      };
    }),
    doubts: doubtsOn(history, settings, scores, tracks),
    unmeasured: tracks
      .filter((track) => track.rows.length === 0 && hasNoValue(history, track))
      .map(({ series }) => ({ cluster: series.cluster, node: series.node, ...partFields(series) })),
  };
  return { ...facts, notes: notesOn(settings, facts) };
}

/** Of one test on different clusters. */
export function mergeSummaries(settings: Settings, a: Summary, b: Summary): Summary {
  const sum = (count: keyof (Counts & SeriesCounts) | "missing"): number => a[count] + b[count];
  const [scored, abnormal] = [sum("scored"), sum("abnormal")];
  const facts = {
    series: sum("series"),
    shortSeries: sum("shortSeries"),
    singularSeries: sum("singularSeries"),
    measurements: sum("measurements"),
    missing: sum("missing"),
    outliers: sum("outliers"),
    scored,
    abnormal,
    abnormalShare: scored > 0 ? abnormal / scored : 0,
    expectedShare: a.expectedShare,
    silent: a.silent.concat(b.silent),
    doubts: a.doubts.concat(b.doubts),
    unmeasured: a.unmeasured.concat(b.unmeasured),
  };
  return { ...facts, notes: notesOn(settings, facts) };
}

type Counts = Record<"measurements" | "outliers" | "scored" | "abnormal", number>;

function countRows({ outcome, marked }: Scores, tracks: readonly AnyTrack[]): Counts {
  let [measurements, outliers, scored, abnormal] = [0, 0, 0, 0];
  for (const { rows } of tracks) {
    measurements += rows.length;
    for (let at = 0; at < rows.length; at++) {
      outliers += marked[rows[at]];
      if (isScored(outcome[rows[at]])) scored++;
      if (isAbnormal(outcome[rows[at]])) abnormal++;
    }
  }
  return { measurements, outliers, scored, abnormal };
}

type SeriesCounts = Pick<Summary, "series" | "shortSeries" | "singularSeries">;

function countNeverScored(
  { outcome }: Scores,
  tracks: readonly AnyTrack[],
): Omit<SeriesCounts, "series"> {
  const neverScored = tracks.filter(({ rows }) => !rows.some((row) => isScored(outcome[row])));
  const singular = neverScored.filter(({ rows }) =>
    rows.some((row) => outcome[row] === Outcome.singular),
  ).length;
  return { shortSeries: neverScored.length - singular, singularSeries: singular };
}
