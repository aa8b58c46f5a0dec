import {
  countOf,
  digitsToResolve,
  formatCount,
  formatDay,
  formatMinute,
  formatNumber,
  formatPercent,
  withUnit,
} from "../core/format";
import type { CheckFindings } from "../fleet/detect/findings";
import type { ResultRow } from "../fleet/detect/rows";
import type { SilentSeries, Summary } from "../fleet/detect/summary";
import { formatTable, printable } from "./text";

const MOST_LISTED = 15;

/** What `check` tells a person: what was tested, and which nodes need a look now. */
export function describeFindings(findings: CheckFindings): string {
  const { summary } = findings;
  return [
    [...describeData(findings), describeTest(findings), describeShare(summary)],
    summary.scored > 0 ? [...describeLatest(findings), ...describeUnscored(findings)] : [],
    describeSilent(summary.silent),
    summary.notes,
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(printable).join("\n")}\n`)
    .join("\n");
}

function describeData({ summary, clusters, synthetic, first, last }: CheckFindings): string[] {
  const place = clusters.length === 1 ? `cluster ${clusters[0]}` : `${clusters.length} clusters`;
  const span = first <= last ? `, ${formatDay(first)} to ${formatDay(last)}` : "";
  return [
    ...(synthetic ? ["Synthetic data."] : []),
    `${countOf(summary.measurements, "measurement")} in ${formatCount(summary.series)} series ` +
      `of ${place}${span}.`,
    ...(summary.missing > 0 ? [`Left out: ${countOf(summary.missing, "row")} with no value.`] : []),
  ];
}

function describeTest({ settings: { metrics, window, confidence } }: CheckFindings): string {
  return `Test: ${metrics.join(" with ")}, window ${window}, confidence ${formatPercent(confidence, 15)}.`;
}

function describeShare({ scored, abnormal, abnormalShare, expectedShare }: Summary): string {
  if (scored === 0) return "Nothing could be scored.";
  return (
    `Abnormal: ${formatCount(abnormal)} of ${formatCount(scored)} scored ` +
    `(${formatPercent(abnormalShare)}; chance alone would give ${formatPercent(expectedShare)}).`
  );
}

function describeLatest({ abnormal, metrics, settings }: CheckFindings): string[] {
  const severity = ({ score }: ResultRow): number => Math.abs(score ?? 0);
  const rows = [...abnormal].sort((a, b) => severity(b) - severity(a));
  if (rows.length === 0) return ["No series is abnormal in its latest run."];

  const valueHeadings = metrics.length === 1 ? ["value", "region"] : settings.metrics;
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
      verdictCell(row),
    ]),
  ];
}

function verdictCell({ verdict, effect, outlier }: ResultRow): string {
  const remarks = [effect, outlier && "outlier"].filter(Boolean);
  return remarks.length > 0 ? `${verdict} (${remarks.join(", ")})` : verdict;
}

function valueCells(row: ResultRow, metrics: CheckFindings["metrics"]): string[] {
  const { value, lower, upper, measured } = row;
  if (value === null || lower === null || upper === null) {
    return metrics.map(({ name, unit }) => withUnit(formatNumber(measured[name]), unit));
  }
  const shown = (number: number): string =>
    formatNumber(number, digitsToResolve(upper, upper - lower));
  return [withUnit(shown(value), metrics[0].unit), `${shown(lower)} to ${shown(upper)}`];
}

/** Soon after a change nothing is scored, which must not pass for good news. */
function describeUnscored({ unscored: rows }: CheckFindings): string[] {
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
