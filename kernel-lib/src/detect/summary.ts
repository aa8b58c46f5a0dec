import type { History } from "../history/history";
import { lastSeen, silentTracks, type Track } from "./cadence";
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
  return {
    series: measured.length,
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
    notes: notesOn(settings, scores, measured),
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

function notesOn(settings: Settings, { outcome }: Scores, tracks: readonly Track[]): string[] {
  if (tracks.length === 0) return [`No measurement has ${settings.metrics.join(" with ")}.`];
  const neverScored = tracks.filter(({ rows }) => !rows.some((row) => isScored(outcome[row])));
  const singular = neverScored.filter(({ rows }) =>
    rows.some((row) => outcome[row] === Outcome.singular),
  ).length;
  const short = neverScored.length - singular;
  const needed = referenceNeeded(settings) + settings.window;
  const notes = [];
  if (short > 0) {
    notes.push(
      `No verdict yet for ${short} of ${tracks.length} series: the first one needs ${needed} ` +
        "measurements, outliers aside, with no change among them.",
    );
  }
  if (singular > 0) {
    notes.push(
      `No verdict for ${singular} of ${tracks.length} series, whose covariance is singular: ` +
        "leave out the metric that is constant, or that follows from the others.",
    );
  }
  return notes;
}
