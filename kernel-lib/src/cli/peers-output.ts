import { flatGroup, greatest, groups, least, merge } from "d3-array";
import { FleetlensError } from "../core/error";
import { countOf, formatNumber, withUnit } from "../core/format";
import { listNames } from "../core/names";
import { median } from "../core/stats/quantile";
import { refuseAllClear } from "../core/table/bad-rows";
import { benchmarkOf } from "../fleet/history/part-words";
import {
  describeFindings,
  describeHardware,
  likeNamer,
  peersHeadline,
} from "../fleet/peers/describe";
import type { PeerRow, Peers } from "../fleet/peers/ranking";
import { SYNTHETIC_LABEL } from "../views/shared/captions";
import { formatTable, labelledCsv, printable } from "./text";

const FINDINGS_LISTED = 20;
const MEASURE_AGAIN = "One run cannot tell a slow node from a slow run, so measure them again.";
const COLUMNS =
  "cluster node cpu part group metric unit value runs median percentOfMedian rank verdict".split(
    " ",
  );

export function peersText(
  ranked: Peers,
  { format, all }: { format?: string; all?: boolean },
): string {
  if (format === "json") return `${JSON.stringify(ranked)}\n`;
  if (format === "hostlist") return hostlistOf(ranked);
  if (format !== "csv")
    return summaryOf(ranked, all)
      .map((line) => `${printable(line)}\n`)
      .join("");
  return labelledCsv(COLUMNS, ranked);
}

/** Status 0 would be an all-clear. */
export function refuseUnjudged({ rows, findings, notes }: Peers): void {
  if (!findings.some(({ severity }) => severity === "fault")) refuseAllClear(notes);
  if (findings.length > 0 || rows.some(({ verdict }) => verdict !== "not judged")) return;
  throw new FleetlensError(
    "Nothing was judged, so --fail-on has no answer. Measure more nodes, or give --floor.",
  );
}

function hostlistOf({ rows, hostlist }: Peers): string {
  const clusters = [...new Set(rows.map(({ cluster }) => cluster))];
  if (clusters.length < 2) return hostlist && `${hostlist}\n`;
  throw new FleetlensError(
    `A hostlist does not say which of ${listNames(clusters)} a node is in. Choose one with --cluster.`,
  );
}

function summaryOf(ranked: Peers, isWhole = false): string[] {
  const findings = describeFindings(ranked);
  const shown = isWhole ? findings : findings.slice(0, FINDINGS_LISTED);
  const more = findings.length - shown.length;
  const isOneCluster = ranked.rows.every(({ cluster }) => cluster === ranked.rows[0].cluster);
  const isOneRun = ranked.rows.some(
    ({ verdict, runs, value }) => verdict === "fault" && runs === 1 && value !== null,
  );
  const paragraphs = [
    [...(ranked.synthetic ? [`${SYNTHETIC_LABEL}.`] : []), peersHeadline(ranked)],
    [...shown, ...(more > 0 ? [`And ${countOf(more, "more finding")}: add --all.`] : [])],
    describeHardware(ranked),
    isWhole ? everyRow(ranked) : overview(ranked),
    ranked.hostlist && isOneCluster
      ? [`Nodes with a fault: ${ranked.hostlist}`, ...(isOneRun ? [MEASURE_AGAIN] : [])]
      : [],
    ranked.notes.map((note) => `Note: ${note}`),
  ];
  return paragraphs
    .filter(({ length }) => length > 0)
    .flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

const percentText = (percent: number | null | undefined): string =>
  typeof percent === "number" ? `${percent.toFixed(1)}%` : "";
const valueText = (value: number | null, unit: string): string =>
  value === null ? "failed" : withUnit(formatNumber(value), unit);

/** A line for each metric and benchmark, with the nodes at its two ends. */
function overview(ranked: Peers): string[] {
  const nameOf = likeNamer(ranked);
  const judged = ranked.rows.filter(({ percentOfMedian }) => percentOfMedian !== null);
  const likes = flatGroup(
    judged,
    (row) => row.metric,
    (row) => row.cluster,
    (row) => row.group,
    (row) => row.part,
  ).map((like) => like[4]);
  const lines = groups(likes, ([row]) => nameOf({ ...row, part: benchmarkOf(row.part) })).map(
    ([name, own]) => {
      const rows = merge<PeerRow>(own);
      const ends = [least, greatest].map(
        (pick) => pick(rows, (row) => row.percentOfMedian) ?? rows[0],
      );
      const usual = median(rows.map(({ value }) => value ?? NaN));
      return [
        name,
        valueText(usual, rows[0].unit),
        ...ends.map((row) => `${row.node} ${percentText(row.percentOfMedian)}`),
      ];
    },
  );
  return lines.length > 0 ? formatTable([["metric", "median", "lowest", "highest"], ...lines]) : [];
}

function everyRow(ranked: Peers): string[] {
  const nameOf = likeNamer(ranked);
  return formatTable([
    ["metric", "rank", "node", "value", "of median", "verdict"],
    ...ranked.rows.map((row) => [
      nameOf(row),
      String(row.rank),
      row.node,
      valueText(row.value, row.unit),
      percentText(row.percentOfMedian),
      row.verdict,
    ]),
  ]);
}
