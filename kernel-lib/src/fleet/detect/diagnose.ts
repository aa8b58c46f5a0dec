import { pooledAutocorrelation, type Lag } from "../../core/stats/autocorrelation";
import { normalUpperQuantile } from "../../core/stats/normal";
import { quantiles } from "../../core/stats/quantile";
import { expectedAtRank, type QuantilePoint } from "../../core/stats/quantile-plot";
import { tracksOf, type Track } from "../account/cadence";
import type { History, Series } from "../history/history";
import { scoreHistory } from "./score-history";
import { isScored, type Scores } from "./scores";
import type { Settings } from "./settings";
import { flooredSd } from "./yardstick";

/** How well measurements meet the test's assumptions. See docs/reference/methods.md. */
export interface Diagnosis {
  /** The number of prediction errors. */
  readonly errors: number;
  /** How many of them lie beyond ±`FAR_ERROR`. */
  readonly far: number;
  /** How many were scaled by the floor rather than by their reference's own deviation. */
  readonly floored: number;
  readonly median: number;
  /** The errors' standard deviation, going by their middle half. */
  readonly width: number;
  readonly quantiles: readonly QuantilePoint[];
  readonly lags: readonly Lag[];
  /** The number of verdicts among which `alarms` are counted. */
  readonly tested: number;
  readonly alarms: readonly { readonly confidence: number; readonly seen: number }[];
}

export const FAR_ERROR = 3;
const CONFIDENCES = [0.9, 0.95, 0.99, 0.999, 0.9999, 0.99999];
const NORMAL_QUARTILE_RANGE = 2 * normalUpperQuantile(0.25);
/** Errors count for no more than this in the autocorrelation, or one wild job would decide it. */
const LARGEST_WEIGHT = 4;
/** The Q-Q plot keeps this many errors at each end, and ever fewer towards the middle. */
const WHOLE_TAIL = 30;

export function diagnose(
  history: History,
  settings: Settings,
  series: readonly Series[],
  lags: number,
): Diagnosis {
  // With `keep` 0 and without the marked rows, nothing that is logged counts as a surprise.
  const run = (changed: Partial<Settings>): { scores: Scores; tracks: Track[] } => {
    const scores = scoreHistory({ ...history, series }, { ...settings, keep: 0, ...changed });
    const counts = (row: number): boolean => isScored(scores.outcome[row]) && !scores.marked[row];
    return { scores, tracks: tracksOf(series, counts) };
  };
  // Windows overlap, and only F allows for a short reference: neither must pass for a flaw.
  const single = run({ window: 1, distribution: "f" });
  const isJoint = settings.metrics.length > 1;
  const periods = periodsOf(single.tracks, single.scores).map((rows) =>
    rows.map((row) => standardError(single.scores.score[row], isJoint)),
  );
  const sorted = Float64Array.from(periods.flat()).sort();
  const [lower, median, upper] = sorted.length ? quantiles(sorted, [0.25, 0.5, 0.75]) : [0, 0, 0];
  const limited = periods.map((errors) =>
    errors.map((error) => Math.min(Math.max(error, -LARGEST_WEIGHT), LARGEST_WEIGHT)),
  );
  const { sd, mean, value } = single.scores;
  const isFloored = (row: number): boolean =>
    flooredSd(sd[row], mean[row], value[row], settings.sdFloor) > sd[row];
  const asked = settings.window === 1 && settings.distribution === "f" ? single : run({});
  return {
    errors: sorted.length,
    far: sorted.filter((error) => Math.abs(error) > FAR_ERROR).length,
    floored: single.tracks.flatMap(({ rows }) => rows.filter(isFloored)).length,
    median,
    width: (upper - lower) / NORMAL_QUARTILE_RANGE,
    quantiles: thinnedQuantiles(sorted),
    lags: pooledAutocorrelation(limited, lags),
    ...countAlarms(asked.tracks, asked.scores, settings),
  };
}

/** The standard normal value that is as likely as the score. Jointly, high means far out. */
function standardError(score: number, isJoint: boolean): number {
  const likelihood = Math.max(Math.exp(-Math.abs(score)), 1e-300);
  if (isJoint) return normalUpperQuantile(Math.min(likelihood, 1 - 1e-9));
  return Math.sign(score) * normalUpperQuantile(likelihood / 2);
}

/** Cuts the tracks wherever a reference starts afresh. */
function periodsOf(tracks: readonly Track[], { n }: Scores): number[][] {
  const periods: number[][] = [];
  for (const { rows } of tracks) {
    rows.forEach((row, index) => {
      if (index === 0 || n[row] !== n[rows[index - 1]] + 1) periods.push([]);
      periods[periods.length - 1].push(row);
    });
  }
  return periods;
}

function thinnedQuantiles(sorted: Float64Array): QuantilePoint[] {
  const last = sorted.length - 1;
  const ranks = new Set<number>();
  for (let rank = 0; rank <= last / 2; rank += Math.ceil((rank + 1) / WHOLE_TAIL)) {
    ranks.add(rank).add(last - rank);
  }
  return [...ranks]
    .sort((a, b) => a - b)
    .map((rank) => ({ expected: expectedAtRank(rank, sorted.length), observed: sorted[rank] }));
}

function countAlarms(
  tracks: readonly Track[],
  { score }: Scores,
  settings: Settings,
): Pick<Diagnosis, "tested" | "alarms"> {
  const sizes = tracks.flatMap(({ rows }) => rows.map((row) => Math.abs(score[row])));
  // The normal distribution's likelihood is that of one side only.
  const sides = settings.distribution === "normal" ? 2 : 1;
  const alarms = [...new Set([...CONFIDENCES, settings.confidence])]
    .sort((a, b) => a - b)
    .map((confidence) => {
      const limit = -Math.log((1 - confidence) / sides);
      return { confidence, seen: sizes.filter((size) => size > limit).length };
    });
  return { tested: sizes.length, alarms };
}
