import { barsAllClear } from "../../core/table/bad-rows";
import { findMetric, timeExtent, type Metric, type Series } from "../history/history";
import { scoresOf, type Result } from "./detect";
import type { ResultRow } from "./rows";
import { Outcome } from "./scores";
import type { Settings } from "./settings";
import { mergeSummaries, type SilentSeries, type Summary } from "./summary";

/** What a result comes to. It holds no measurements, so those of a cluster can be let go. */
export interface CheckFindings {
  readonly settings: Settings;
  readonly summary: Summary;
  readonly clusters: readonly string[];
  readonly metrics: readonly Pick<Metric, "name" | "unit">[];
  readonly synthetic: boolean;
  readonly first: number;
  readonly last: number;
  /** Among the latest measurements of the series that have not left. */
  readonly abnormal: readonly ResultRow[];
  /** Among the latest measurements of all series. */
  readonly unscored: readonly ResultRow[];
  /** The silent series that no longer run at all, unlike those whose runs give no value. */
  readonly left: readonly (SilentSeries & { readonly wasAbnormal: boolean })[];
  /** The number of series that still run and are normal, with nothing to put that in doubt. */
  readonly clear: number;
  /** The load's warnings that rule out an all-clear. */
  readonly unread: readonly string[];
}

const keyOf = ({ cluster, node, cpu }: Pick<Series, "cluster" | "node" | "cpu">): string =>
  JSON.stringify([cluster, node, cpu]);

export function findingsOf(result: Result): CheckFindings {
  const { settings, history } = result;
  const { clusters, synthetic } = history;
  const [first, last] = timeExtent(history, history.series);
  const summary = result.summary();
  const doubted = new Set(summary.doubts.map(keyOf));
  const left = summary.silent.filter((series) => !doubted.has(keyOf(series)));
  const hasLeft = new Set(left.map(keyOf));
  const abnormal = result.rows({ latest: true, abnormal: true });
  const wasAbnormal = new Set(abnormal.map(keyOf));
  const normal = normalInLatestRun(result).map(keyOf);
  return {
    settings,
    summary,
    clusters,
    metrics: settings.metrics.map((name) => ({ name, unit: findMetric(history, name).unit })),
    synthetic,
    first,
    last,
    abnormal: abnormal.filter((row) => !hasLeft.has(keyOf(row))),
    unscored: result.rows({ latest: true, verdict: "unscored" }),
    left: left.map((series) => ({ ...series, wasAbnormal: wasAbnormal.has(keyOf(series)) })),
    clear: normal.filter((key) => !doubted.has(key) && !hasLeft.has(key)).length,
    unread: history.warnings.filter(barsAllClear),
  };
}

function normalInLatestRun(result: Result): Series[] {
  const { outcome } = scoresOf(result);
  return result.history.series.filter(
    ({ start, end }) =>
      outcome.subarray(start, end).findLast((one) => one !== Outcome.absent) === Outcome.normal,
  );
}

/** The findings of different clusters, as if they had been one history. */
export function mergeFindings(a: CheckFindings, b: CheckFindings): CheckFindings {
  return {
    ...a,
    summary: mergeSummaries(a.settings, a.summary, b.summary),
    clusters: a.clusters.concat(b.clusters),
    metrics: a.metrics.map((metric, index) => (metric.unit ? metric : b.metrics[index])),
    first: Math.min(a.first, b.first),
    last: Math.max(a.last, b.last),
    abnormal: a.abnormal.concat(b.abnormal),
    unscored: a.unscored.concat(b.unscored),
    left: a.left.concat(b.left),
    clear: a.clear + b.clear,
    unread: [...new Set([...a.unread, ...b.unread])],
  };
}
