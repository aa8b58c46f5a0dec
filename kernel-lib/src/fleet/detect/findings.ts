import { findMetric, timeExtent, type Metric } from "../history/history";
import type { Result } from "./detect";
import type { ResultRow } from "./rows";
import type { Settings } from "./settings";
import { mergeSummaries, type Summary } from "./summary";

/** What a result comes to. It holds no measurements, so those of a cluster can be let go. */
export interface CheckFindings {
  readonly settings: Settings;
  readonly summary: Summary;
  readonly clusters: readonly string[];
  readonly metrics: readonly Pick<Metric, "name" | "unit">[];
  readonly synthetic: boolean;
  readonly first: number;
  readonly last: number;
  /** Among the latest measurements of the series. */
  readonly abnormal: readonly ResultRow[];
  readonly unscored: readonly ResultRow[];
}

export function findingsOf(result: Result): CheckFindings {
  const { settings, history } = result;
  const { clusters, synthetic } = history;
  const [first, last] = timeExtent(history, history.series);
  return {
    settings,
    summary: result.summary(),
    clusters,
    metrics: settings.metrics.map((name) => ({ name, unit: findMetric(history, name).unit })),
    synthetic,
    first,
    last,
    abnormal: result.rows({ latest: true, abnormal: true }),
    unscored: result.rows({ latest: true, verdict: "unscored" }),
  };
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
  };
}
