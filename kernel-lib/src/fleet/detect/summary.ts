import { lastSeen, silentTracks, type Track } from "../account/cadence";
import type { History } from "../history/history";
import { isAbnormal, isScored, Outcome, type Scores } from "./scores";
import { referenceNeeded, type Settings } from "./settings";

/** A series that stopped reporting while its cluster went on. */
export interface SilentSeries {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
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
  /** Sentences on what could not be tested, and why. */
  readonly notes: readonly string[];
}

export function summarise(
  history: History,
  settings: Settings,
  scores: Scores,
  tracks: readonly Track[],
): Summary {
  const measured = tracks.filter(({ rows }) => rows.length > 0);
  const { measurements, outliers, scored, abnormal } = countRows(scores, tracks);
  const counts = { series: measured.length, ...countNeverScored(scores, measured) };
  return {
    ...counts,
    measurements,
    missing: tracks.reduce((sum, { series }) => sum + series.end - series.start, -measurements),
    outliers,
    scored,
    abnormal,
    abnormalShare: scored > 0 ? abnormal / scored : 0,
    expectedShare: 1 - settings.confidence,
    silent: silentTracks(history, tracks).map((track) => {
      const { cluster, node, cpu } = track.series;
      return { cluster, node, cpu, lastSeen: new Date(lastSeen(history, track)) };
    }),
    notes: notesOn(settings, counts),
  };
}

/** Of one test on different clusters. */
export function mergeSummaries(settings: Settings, a: Summary, b: Summary): Summary {
  const sum = (count: keyof (Counts & SeriesCounts) | "missing"): number => a[count] + b[count];
  const counts = {
    series: sum("series"),
    shortSeries: sum("shortSeries"),
    singularSeries: sum("singularSeries"),
  };
  const [scored, abnormal] = [sum("scored"), sum("abnormal")];
  return {
    ...counts,
    measurements: sum("measurements"),
    missing: sum("missing"),
    outliers: sum("outliers"),
    scored,
    abnormal,
    abnormalShare: scored > 0 ? abnormal / scored : 0,
    expectedShare: a.expectedShare,
    silent: a.silent.concat(b.silent),
    notes: notesOn(settings, counts),
  };
}

type Counts = Record<"measurements" | "outliers" | "scored" | "abnormal", number>;

function countRows({ outcome, marked }: Scores, tracks: readonly Track[]): Counts {
  const counts = { measurements: 0, outliers: 0, scored: 0, abnormal: 0 };
  for (const { rows } of tracks) {
    counts.measurements += rows.length;
    for (const row of rows) {
      counts.outliers += marked[row];
      if (isScored(outcome[row])) counts.scored++;
      if (isAbnormal(outcome[row])) counts.abnormal++;
    }
  }
  return counts;
}

type SeriesCounts = Pick<Summary, "series" | "shortSeries" | "singularSeries">;

function countNeverScored(
  { outcome }: Scores,
  tracks: readonly Track[],
): Omit<SeriesCounts, "series"> {
  const neverScored = tracks.filter(({ rows }) => !rows.some((row) => isScored(outcome[row])));
  const singular = neverScored.filter(({ rows }) =>
    rows.some((row) => outcome[row] === Outcome.singular),
  ).length;
  return { shortSeries: neverScored.length - singular, singularSeries: singular };
}

function notesOn(settings: Settings, counts: SeriesCounts): string[] {
  const { series, shortSeries: short, singularSeries: singular } = counts;
  if (series === 0) return [`No measurement has ${settings.metrics.join(" with ")}.`];
  const needed = referenceNeeded(settings) + settings.window;
  const notes = [];
  if (short > 0) {
    notes.push(
      `No verdict yet for ${short} of ${series} series: the first one needs ${needed} ` +
        "measurements, outliers aside, with no change among them.",
    );
  }
  if (singular > 0) {
    notes.push(
      `No verdict for ${singular} of ${series} series, whose covariance is singular: ` +
        "leave out the metric that is constant, or that follows from the others.",
    );
  }
  return notes;
}
