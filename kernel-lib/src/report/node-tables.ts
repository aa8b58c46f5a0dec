import { group } from "d3-array";
import { digitsToResolve, formatCount, formatDay, formatNumber, withUnit } from "../core/format";
import { withoutEmptyColumns } from "../core/table/empty-columns";
import { listParts } from "../fleet/account/wording";
import { partColumn } from "../fleet/history/history";
import type { Address } from "../views/shared/report-page";
import { markup, table, type Content, type Markup } from "./html";
import { worstFirst, type Alarm, type ClusterStatus } from "./status";

/** The URL of a place in the report, from the page that is being written. */
export type Linker = (address: Address & { cluster: string }) => string;

const ROWS_UNFOLDED = 10;
/** Keeps a page small on the night when a whole hall fails. */
const MOST_ROWS = 300;

/** A row for each abnormal node, with its worst measurement. */
export function worstNodes(clusters: readonly ClusterStatus[], link: Linker): Content {
  const alarms = worstFirst(clusters.flatMap((cluster) => cluster.alarms));
  const byNode = group(alarms, ({ row }) => JSON.stringify([row.cluster, row.node]));
  const { heading, cellOf } = partColumn(alarms.map(({ row }) => row));
  const rows = [...byNode.values()].map((ofNode) =>
    alarmCells(ofNode, cellOf(ofNode[0].row), link),
  );
  const headings = ["Node", "Metric", "Verdict", "Value", "Expected", "Score", heading, "Also in"];
  return folded("Worst nodes", headings, rows);
}

function alarmCells(
  [{ row, metric, test }, ...others]: Alarm[],
  part: string,
  link: Linker,
): Content[] {
  const { cluster, node, verdict } = row;
  const [value, lower, upper] = [row.value ?? NaN, row.lower ?? NaN, row.upper ?? NaN];
  const shown = (number: number): string =>
    formatNumber(number, digitsToResolve(upper, upper - lower));
  const to = (name: string, text: string): Markup =>
    markup`<a href="${link({ cluster, metric: name, node })}">${text}</a>`;
  const also = new Set(others.map((other) => other.metric.name));
  also.delete(metric.name);
  return [
    to(metric.name, `${cluster} ${node}`),
    metric.name,
    markup`<b class="${verdict}">${verdict}</b> ${test}${row.outlier && ", logged outlier"}`,
    withUnit(shown(value), metric.unit),
    `${shown(lower)} to ${shown(upper)}`,
    formatNumber(row.score ?? 0, 3),
    part,
    markup`<span class="wraps">${[...also].map((name, i) => [i > 0 && ", ", to(name, name)])}</span>`,
  ];
}

export function silentNodes(clusters: readonly ClusterStatus[], link: Linker): Content {
  const column = partColumn(clusters.flatMap(({ silent }) => silent.flatMap(({ parts }) => parts)));
  const rows = clusters
    .flatMap(({ silent, metrics }) => silent.map((one) => ({ ...one, measured: metrics.length })))
    .sort((a, b) => b.lastSeen - a.lastSeen)
    .map(({ cluster, node, parts, metrics: [...metrics], lastSeen, measured }) => [
      markup`<a href="${link({ cluster, metric: metrics[0], node })}">${cluster} ${node}</a>`,
      formatDay(lastSeen),
      listParts(parts, column),
      markup`<span class="wraps">${metrics.length === measured ? "all" : metrics.join(", ")}</span>`,
    ]);
  return folded("Silent nodes", ["Node", "Last seen", column.heading, "Metrics"], rows);
}

function folded(title: string, headings: readonly string[], rows: Content[][]): Content {
  if (rows.length === 0) return false;
  const [names, ...cells] = withoutEmptyColumns(headings, rows);
  return markup`<section class="nodes"><h2>${title}</h2>${foldedTable(names, cells, ROWS_UNFOLDED)}</section>`;
}

export function foldedTable(
  headings: readonly string[],
  rows: Content[][],
  unfolded: number,
): Markup {
  const rest = rows.slice(unfolded, MOST_ROWS);
  const leftOut = markup`<p class="left-out">Only the first ${MOST_ROWS} of ${formatCount(rows.length)} are listed.
    The commands <code>fleetlens alerts</code>, <code>incidents</code> and <code>check</code> give them all.</p>`;
  const more = markup`<details><summary>${formatCount(rows.length - unfolded)} more</summary>
    ${table(headings, rest)}${rows.length > MOST_ROWS && leftOut}</details>`;
  return markup`${table(headings, rows.slice(0, unfolded))}${rest.length > 0 && more}`;
}
