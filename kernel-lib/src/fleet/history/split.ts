import { group, max, min } from "d3-array";
import { barsAllClear } from "../../core/table/bad-rows";
import type { Change, History, Metric, Outlier, Series } from "./history";

/**
 * A history for each cluster, which shares the whole one's columns. A test allocates by the length
 * of its history, so testing each of many clusters inside the whole takes quadratic time.
 */
export function splitByCluster(history: History): Map<string, History> {
  const changes = entriesByCluster(history.changes, history.clusters);
  const outliers = entriesByCluster(history.outliers, history.clusters);
  return new Map(
    [...group(history.series, ({ cluster }) => cluster)].map(([cluster, series]) => [
      cluster,
      {
        ...rowsOf(history, series),
        clusters: [cluster],
        changes: changes.get(cluster) ?? [],
        outliers: outliers.get(cluster) ?? [],
        synthetic: history.synthetic,
        warnings: history.warnings.filter(barsAllClear),
      },
    ]),
  );
}

function rowsOf(
  history: History,
  series: readonly Series[],
): Pick<History, "length" | "series" | "time" | "job" | "jobids" | "metrics" | "tags" | "failed"> {
  const from = min(series, ({ start }) => start) ?? 0;
  const to = max(series, ({ end }) => end) ?? 0;
  const job = history.job.subarray(from, to);
  const jobs = [...new Set(job)].sort((a, b) => a - b);
  const renumbered = new Map(jobs.map((old, index) => [old, index]));
  const { tags, failed } = history;
  return {
    length: to - from,
    series: series.map((one) => ({ ...one, start: one.start - from, end: one.end - from })),
    time: history.time.subarray(from, to),
    job: job.map((old) => renumbered.get(old) ?? 0),
    jobids: jobs.map((old) => history.jobids[old]),
    metrics: history.metrics.map((metric) => metricBetween(metric, from, to)),
    ...(tags && { tags: tags.map((tag) => ({ ...tag, codes: tag.codes.subarray(from, to) })) }),
    ...(failed && { failed: failed.subarray(from, to) }),
  };
}

function metricBetween(metric: Metric, from: number, to: number): Metric {
  const values = metric.values.subarray(from, to);
  if (!metric.failures) return { ...metric, values };
  const failures = new Map<number, string>();
  for (let row = from; row < to; row++) {
    const reason = metric.failures.get(row);
    if (reason !== undefined) failures.set(row - from, reason);
  }
  return { ...metric, values, failures };
}

function entriesByCluster<Entry extends Change | Outlier>(
  entries: readonly Entry[],
  clusters: readonly string[],
): Map<string, Entry[]> {
  const byCluster = new Map(clusters.map((cluster): [string, Entry[]] => [cluster, []]));
  for (const entry of entries) {
    const named = entry.clusters === "all" ? clusters : new Set(entry.clusters);
    for (const cluster of named) byCluster.get(cluster)?.push(entry);
  }
  return byCluster;
}
