import type { Result } from "../detect/detect";
import type { ResultRow } from "../detect/rows";
import type { SilentSeries, Summary } from "../detect/summary";
import { findMetric, seriesOf, type Metric } from "../history/history";
import {
  countOf,
  digitsToResolve,
  formatCount,
  formatDay,
  formatMinute,
  formatNumber,
  formatPercent,
  withUnit,
} from "../support/format";
import { formatTable, printable } from "./text";

const MOST_LISTED = 15;

/** What `check` tells a person: what was tested, and which nodes need a look now. */
export function describeResult(result: Result): string {
  const summary = result.summary();
  return [
    [...describeData(result, summary), describeTest(result), describeShare(summary)],
    summary.scored > 0 ? [...describeLatest(result), ...describeUnscored(result)] : [],
    describeSilent(summary.silent),
    summary.notes,
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(printable).join("\n")}\n`)
    .join("\n");
}

function describeData({ history, settings }: Result, summary: Summary): string[] {
  let [first, last] = [Infinity, -Infinity];
  for (const { start, end } of seriesOf(history, settings.cluster)) {
    first = Math.min(first, history.time[start]);
    last = Math.max(last, history.time[end - 1]);
  }
  const clusters = settings.cluster === undefined ? history.clusters : [settings.cluster];
  const place = clusters.length === 1 ? `cluster ${clusters[0]}` : `${clusters.length} clusters`;
  const span = first <= last ? `, ${formatDay(first)} to ${formatDay(last)}` : "";
  return [
    ...(history.synthetic ? ["Synthetic data."] : []),
    `${countOf(summary.measurements, "measurement")} in ${formatCount(summary.series)} series ` +
      `of ${place}${span}.`,
    ...(summary.missing > 0 ? [`Left out: ${countOf(summary.missing, "row")} with no value.`] : []),
  ];
}

function describeTest({ settings: { metrics, window, confidence } }: Result): string {
  return `Test: ${metrics.join(" with ")}, window ${window}, confidence ${formatPercent(confidence, 15)}.`;
}

function describeShare({ scored, abnormal, abnormalShare, expectedShare }: Summary): string {
  if (scored === 0) return "Nothing could be scored.";
  return (
    `Abnormal: ${formatCount(abnormal)} of ${formatCount(scored)} scored ` +
    `(${formatPercent(abnormalShare)}; chance alone would give ${formatPercent(expectedShare)}).`
  );
}

function describeLatest(result: Result): string[] {
  const severity = ({ score }: ResultRow): number => Math.abs(score ?? 0);
  const rows = result
    .rows({ latest: true, abnormal: true })
    .sort((a, b) => severity(b) - severity(a));
  if (rows.length === 0) return ["No series is abnormal in its latest run."];

  const metrics = result.settings.metrics.map((name) => findMetric(result.history, name));
  const valueHeadings = metrics.length === 1 ? ["value", "region"] : result.settings.metrics;
  const headings = ["cluster", "node", "cpu", "time", ...valueHeadings, "score", "verdict"];
  return [
    `Abnormal in their latest run, worst first (${formatCount(rows.length)} series):`,
    ...listed(headings, rows, (row) => [
      row.cluster,
      row.node,
      row.cpu,
      formatMinute(row.time.getTime()),
      ...valueCells(row, metrics),
      (row.score ?? 0).toFixed(1).replace("-", "−"),
      row.outlier ? `${row.verdict} (outlier)` : row.verdict,
    ]),
  ];
}

function valueCells(row: ResultRow, metrics: readonly Metric[]): string[] {
  const { value, lower, upper, measured } = row;
  if (value === null || lower === null || upper === null) {
    return metrics.map(({ name, unit }) => withUnit(formatNumber(measured[name]), unit));
  }
  const shown = (number: number): string =>
    formatNumber(number, digitsToResolve(upper, upper - lower));
  return [withUnit(shown(value), metrics[0].unit), `${shown(lower)} to ${shown(upper)}`];
}

/** Soon after a change nothing is scored, which must not pass for good news. */
function describeUnscored(result: Result): string[] {
  const rows = result.rows({ latest: true, verdict: "unscored" });
  if (rows.length === 0) return [];
  const [{ cluster, node, reason }] = rows;
  return [
    `No verdict on the latest run of ${formatCount(rows.length)} series.`,
    `  As for ${cluster} node ${node}: ${reason ?? ""}`,
  ];
}

function describeSilent(silent: readonly SilentSeries[]): string[] {
  if (silent.length === 0) return [];
  const byNode = new Map<string, SilentSeries & { cpus: string[] }>();
  for (const series of silent) {
    const key = JSON.stringify([series.cluster, series.node, series.lastSeen]);
    byNode.set(key, { ...series, cpus: [...(byNode.get(key)?.cpus ?? []), series.cpu] });
  }
  const nodes = [...byNode.values()].sort((a, b) => b.lastSeen.getTime() - a.lastSeen.getTime());
  return [
    `Silent while their cluster went on (${formatCount(silent.length)} series):`,
    ...listed(["cluster", "node", "cpu", "last seen"], nodes, (one) => [
      one.cluster,
      one.node,
      one.cpus.join(", "),
      formatMinute(one.lastSeen.getTime()),
    ]),
  ];
}

function listed<Item>(
  headings: string[],
  items: Item[],
  cells: (item: Item) => string[],
): string[] {
  const lines = formatTable([headings, ...items.slice(0, MOST_LISTED).map(cells)]);
  const more = items.length - MOST_LISTED;
  if (more > 0) lines.push(`… and ${formatCount(more)} more`);
  return lines.map((line) => `  ${line}`);
}
