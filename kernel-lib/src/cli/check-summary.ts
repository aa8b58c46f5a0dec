import { groups } from "d3-array";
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
import { withoutEmptyColumns } from "../core/table/empty-columns";
import { listParts } from "../fleet/account/wording";
import type { Alert } from "../fleet/alerts/alert";
import { describeAlert } from "../fleet/alerts/describe";
import type { CheckFindings } from "../fleet/detect/findings";
import { adviceOn, describeSeries, notesOnTest } from "../fleet/detect/notes";
import type { ResultRow } from "../fleet/detect/rows";
import type { Summary } from "../fleet/detect/summary";
import { partColumn } from "../fleet/history/history";
import { formatTable, printable } from "./text";

const MOST_LISTED = 15;

/** What `check` tells a person: what was tested, and which nodes need a look now. `faults` are open alerts. */
export function describeFindings(findings: CheckFindings, faults: readonly Alert[] = []): string {
  const { summary } = findings;
  return [
    [...describeData(findings), describeTest(findings), describeShare(summary)],
    summary.scored > 0 ? [...describeLatest(findings), ...describeUnscored(findings)] : [],
    [...describeDoubts(summary), ...adviceOn(summary), ...describeFaults(faults)],
    describeSilent(findings.left),
    notesOnTest(findings.settings, summary),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(printable).join("\n")}\n`)
    .join("\n");
}

/** What rows alone would not show. */
export function notesBesideRows({ summary, left }: CheckFindings): string[] {
  const silent =
    left.length > 0 ? [`Silent while their cluster went on: ${describeSeries(left)}.`] : [];
  return [...summary.notes, ...silent];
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
  if (scored === 0) return "Nothing could be scored. This is no all-clear.";
  return (
    `Abnormal: ${formatCount(abnormal)} of ${formatCount(scored)} scored ` +
    `(${formatPercent(abnormalShare)}; chance alone would give ${formatPercent(expectedShare)}).`
  );
}

function describeClear({ clear, summary, unread }: CheckFindings): string[] {
  if (unread.length > 0) return [...unread];
  const all = summary.series + summary.unmeasured.length;
  if (clear !== all) {
    return [
      `No all-clear: the test vouches for ${formatCount(clear)} of ${formatCount(all)} series.`,
    ];
  }
  const earlier =
    "Earlier runs were, and the test gets used to a slow drift. For what is wrong now, run `fleetlens alerts`.";
  return ["No series is abnormal in its latest run.", ...(summary.abnormal > 0 ? [earlier] : [])];
}

function describeLatest(findings: CheckFindings): string[] {
  const { abnormal, metrics, settings } = findings;
  const severity = ({ score }: ResultRow): number => Math.abs(score ?? 0);
  const rows = [...abnormal].sort((a, b) => severity(b) - severity(a));
  if (rows.length === 0) return describeClear(findings);

  const valueHeadings = metrics.length === 1 ? ["value", "region"] : settings.metrics;
  const { heading, cellOf } = partColumn(rows);
  const headings = [
    "cluster",
    "node",
    heading.toLowerCase(),
    "time",
    ...valueHeadings,
    "score",
    "verdict",
  ];
  return [
    `Abnormal in their latest run, worst first (${formatCount(rows.length)} series):`,
    ...listed(headings, rows, (row) => [
      row.cluster,
      row.node,
      cellOf(row),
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

function describeDoubts({ doubts }: Summary): string[] {
  if (doubts.length === 0) return [];
  const { heading, cellOf } = partColumn(doubts);
  const rank = { failed: 0, swallowed: 1, blinded: 2 };
  return [
    `Their latest verdict cannot be trusted (${formatCount(doubts.length)} series):`,
    ...listed(
      ["cluster", "node", heading.toLowerCase(), "why"],
      doubts.toSorted((a, b) => rank[a.kind] - rank[b.kind]),
      (doubt) => [doubt.cluster, doubt.node, cellOf(doubt), doubt.reason],
    ),
  ];
}

function describeFaults(faults: readonly Alert[]): string[] {
  if (faults.length === 0) return [];
  const lines = faults.slice(0, MOST_LISTED).map((one) => `${one.cluster}, ${describeAlert(one)}`);
  if (faults.length > MOST_LISTED)
    lines.push(`… and ${formatCount(faults.length - MOST_LISTED)} more`);
  return [`It has ${countOf(faults.length, "open fault")}:`, ...lines.map((line) => `  ${line}`)];
}

function describeSilent(silent: CheckFindings["left"]): string[] {
  if (silent.length === 0) return [];
  const column = partColumn(silent);
  const nodes = groups(silent, (one) => JSON.stringify([one.cluster, one.node, one.lastSeen]))
    .map(([, series]) => series)
    .sort(([a], [b]) => b.lastSeen.getTime() - a.lastSeen.getTime());
  return [
    `Silent while their cluster went on (${formatCount(silent.length)} series):`,
    ...listed(["cluster", "node", column.heading.toLowerCase(), "last seen"], nodes, (series) => [
      series[0].cluster,
      series[0].node,
      listParts(series, column),
      formatMinute(series[0].lastSeen.getTime()) +
        (series.some(({ wasAbnormal }) => wasAbnormal) ? ", and abnormal then" : ""),
    ]),
  ];
}

function listed<Item>(
  headings: string[],
  items: Item[],
  cells: (item: Item) => string[],
): string[] {
  const lines = formatTable(withoutEmptyColumns(headings, items.slice(0, MOST_LISTED).map(cells)));
  const more = items.length - MOST_LISTED;
  if (more > 0) lines.push(`… and ${formatCount(more)} more`);
  return lines.map((line) => `  ${line}`);
}
