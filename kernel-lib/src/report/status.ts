import { FleetlensError, quote } from "../core/error";
import { DAY } from "../core/time/zones";
import { lastSeen, tracksOf, usualInterval } from "../fleet/account/cadence";
import { detect, type Result } from "../fleet/detect/detect";
import type { Doubt } from "../fleet/detect/doubts";
import type { ResultRow } from "../fleet/detect/rows";
import type { TestSettings } from "../fleet/detect/settings";
import {
  findMetric,
  timeExtent,
  type History,
  type Metric,
  type PartName,
} from "../fleet/history/history";
import type { Incident } from "../fleet/incidents/incident";
import type { Plan } from "./options";

/** A series whose latest measurement is abnormal. */
export interface Alarm {
  readonly row: ResultRow;
  readonly metric: Metric;
  readonly test: "brutal" | "long-term";
}

export interface SilentNode {
  readonly cluster: string;
  readonly node: string;
  readonly parts: readonly PartName[];
  readonly metrics: ReadonlySet<string>;
  readonly lastSeen: number;
}

/** One metric of one cluster, in the latest run of each series that still reports. */
export interface MetricStatus {
  readonly metric: Metric;
  /** Worst first. */
  readonly alarms: readonly Alarm[];
  readonly reporting: number;
  /** Of the reporting series, those with no verdict. */
  readonly unscored: number;
  /** The series whose latest verdict is normal or missing, and is no all-clear. */
  readonly doubts: readonly Doubt[];
  /** The node with the worst alarm or, failing that, with the most in the past. */
  readonly notableNode: string;
}

export interface ClusterStatus {
  readonly name: string;
  /** Of this cluster alone, with the logs that it was tested with. */
  readonly history: History;
  readonly incidents: readonly Incident[];
  readonly nodes: number;
  readonly latest: number;
  /** Whether the other clusters went on without it. */
  readonly isSilent: boolean;
  /** Only those that it measures. */
  readonly metrics: readonly MetricStatus[];
  readonly alarms: readonly Alarm[];
  readonly silent: readonly SilentNode[];
}

/** Clusters keep their own pace, so one is given longer than a node before it counts as silent. */
const CLUSTER_SILENT_AFTER = { intervals: 3, least: 7 * DAY };

export const severity = ({ row }: Alarm): number => Math.abs(row.score ?? 0);
export const worstFirst = (alarms: readonly Alarm[]): Alarm[] =>
  alarms.toSorted((a, b) => severity(b) - severity(a));

export function countNodes(items: readonly { cluster: string; node: string }[]): number {
  return new Set(items.map(({ cluster, node }) => JSON.stringify([cluster, node]))).size;
}

export function fleetStatus(
  history: History,
  chosen: readonly Pick<ClusterStatus, "history" | "incidents">[],
  plan: Plan,
): ClusterStatus[] {
  const metrics = plan.metrics?.map((name) => findMetric(history, name)) ?? history.metrics;
  const names = [...new Set(metrics)].map(({ name }) => name);
  const [, newest] = timeExtent(history, history.series);
  const clusters = chosen
    .map((own) => ({ ...own, ...clusterStatus(own.history, names, plan.test, newest) }))
    .filter((cluster) => cluster.metrics.length > 0);
  if (clusters.length > 0) return clusters;
  const failing = metrics.find(({ failures }) => failures?.size);
  if (failing) {
    throw new FleetlensError(
      `There is nothing to draw, since the runs of ${quote(failing.name)} failed. Run fleetlens alerts to see where and why.`,
    );
  }
  throw new FleetlensError("The chosen clusters have none of the chosen metrics. Choose others.");
}

function clusterStatus(
  history: History,
  metricNames: readonly string[],
  test: TestSettings,
  newest: number,
): Omit<ClusterStatus, "history" | "incidents"> {
  const { series } = history;
  const [cluster] = history.clusters;
  const metrics = metricNames.map((name) => findMetric(history, name));
  const silent = new Map<string, SilentNode>();
  const measured = metrics.filter(({ values }) =>
    series.some(({ start, end }) => values.subarray(start, end).some((v) => !Number.isNaN(v))),
  );
  const statuses = measured.map((metric) => {
    const options = { ...test, cluster, metric: metric.name };
    const brutal = detect(history, { ...options, window: 1 });
    const { silent: stopped, doubts } = brutal.summary();
    for (const { node, cpu, part, lastSeen } of stopped) {
      const known = silent.get(node);
      silent.set(node, {
        cluster,
        node,
        parts: [...(known?.parts ?? []), { cpu, part }],
        metrics: new Set(known?.metrics).add(metric.name),
        lastSeen: Math.max(known?.lastSeen ?? -Infinity, lastSeen.getTime()),
      });
    }
    const status = metricStatus(
      metric,
      brutal,
      detect(history, options),
      new Set(stopped.map(seriesKey)),
    );
    const abnormal = new Set(status.alarms.map(({ row }) => seriesKey(row)));
    // The report's alerts keep bad runs out of their references, so they watch a recovered series.
    const left = doubts.filter((doubt) => !doubt.recovered && !abnormal.has(seriesKey(doubt)));
    return { ...status, doubts: left };
  });

  const tracks = tracksOf(series, (row) => measured.some((one) => !Number.isNaN(one.values[row])));
  const latest = tracks.reduce((last, one) => Math.max(last, lastSeen(history, one)), -Infinity);
  const { intervals, least } = CLUSTER_SILENT_AFTER;
  return {
    name: cluster,
    nodes: countNodes(series),
    latest,
    isSilent: newest - latest > Math.max(intervals * usualInterval(history, tracks), least),
    metrics: statuses,
    alarms: worstFirst(statuses.flatMap(({ alarms }) => alarms)),
    silent: [...silent.values()],
  };
}

const seriesKey = ({ node, cpu }: { node: string; cpu: string }): string =>
  JSON.stringify([node, cpu]);

function metricStatus(
  metric: Metric,
  brutal: Result,
  longTerm: Result,
  silent: ReadonlySet<string>,
): Omit<MetricStatus, "doubts"> {
  const isReporting = (row: ResultRow): boolean => !silent.has(seriesKey(row));
  const alarmsOf = (result: Result, test: Alarm["test"]): Alarm[] =>
    result
      .rows({ latest: true, abnormal: true })
      .filter(isReporting)
      .map((row) => ({ row, metric, test }));
  const alarms = worstFirst([...alarmsOf(brutal, "brutal"), ...alarmsOf(longTerm, "long-term")]);
  const latest = brutal.rows({ latest: true }).filter(isReporting);
  return {
    metric,
    alarms,
    reporting: latest.length,
    unscored: latest.filter(({ verdict }) => verdict === "unscored").length,
    notableNode: alarms.at(0)?.row.node ?? mostAbnormalNode(brutal) ?? latest[0].node,
  };
}

function mostAbnormalNode(result: Result): string | undefined {
  const counts = new Map<string, number>();
  for (const { node } of result.rows({ abnormal: true, outlier: false })) {
    counts.set(node, (counts.get(node) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a).at(0)?.[0];
}
