import { sum } from "d3-array";
import { countOf, formatCount, formatDay } from "../core/format";
import { locate } from "../diagnose/locate";
import { describeNodes } from "../fleet/account/wording";
import type { Alert, Alerts } from "../fleet/alerts/alert";
import { describeSymptom } from "../fleet/alerts/describe";
import { notesOn, openFaults } from "../views/alerts/standing";
import { describeAcknowledgement } from "../views/alerts/words";
import type { Address } from "../views/shared/report-page";
import { markup, type Content, type Markup } from "./html";
import { foldedTable, type Linker } from "./node-tables";
import type { Report } from "./pages";

const ROWS_UNFOLDED = 10;
/** With more, they are named as ranges, in one link. */
const NODES_LINKED = 8;

/** A cluster's open faults, the newest first. */
export function faultsOf({ clusterAlerts }: Report, cluster: string): Alert[] {
  return openFaults(clusterAlerts.get(cluster) ?? { open: [] });
}

/** The nodes of a cluster that have an open fault in a metric, those of the newest fault first. */
export function faultyNodes(report: Report, cluster: string, metric: string): string[] {
  const series = faultsOf(report, cluster).flatMap((one) => one.series);
  // A silent node is at fault in every metric.
  const bad = series.filter((one) => !one.resolved && [metric, ""].includes(one.metric));
  return [...new Set(bad.map(({ node }) => node))];
}

/** Where a node of an alert is best seen: in the metric that changed most, of those that show it. */
export function addressOf(
  alert: Alert,
  node: string = alert.nodes[0],
): Address & { cluster: string } {
  const own = alert.series.filter((one) => one.node === node).map(({ metric }) => metric);
  return {
    cluster: alert.cluster,
    metric: alert.metrics.find(({ name }) => own.includes(name))?.name,
    node,
  };
}

export function openAlerts(report: Report, found: Alerts, link: Linker): Markup {
  const { open, resolved, clusters } = found;
  const notes = notesOn(found, report.acknowledgements);
  const rows = open.map((alert) => alertCells(report, alert, clusters.length > 1, link));
  const judged = sum(clusters, (cluster) => cluster.judged);
  const nodes = sum(clusters, (cluster) => cluster.nodes);
  return markup`<section class="alerts"><h2>Open alerts</h2>
    <p class="note">${open.length === 0 && "None. "}An alert stays open until its nodes recover, or the
    changelog accepts their new level. Judged: ${formatCount(judged)} of ${countOf(nodes, "node")}.
    ${resolved.length > 0 && `Resolved earlier: ${countOf(resolved.length, "alert")}.`}</p>
    ${rows.length > 0 && foldedTable(["Nodes", "Severity", "Since", "What"], rows, ROWS_UNFOLDED)}
    ${notes.map((note) => markup`<p class="left-out">${note}</p>`)}</section>`;
}

function alertCells(report: Report, alert: Alert, namesCluster: boolean, link: Linker): Content[] {
  const { cluster, nodes, severity, kind, silent, since, reason } = alert;
  const { acknowledged, partly, toldAs } = report.acknowledgements;
  const quiet = acknowledged.get(alert.alert);
  const topology = report.mapped.has(cluster) ? report.inputs.topology : undefined;
  const place = topology && locate(alert, topology)?.description;
  const to = (text: string, node?: string): Markup =>
    markup`<a href="${link(addressOf(alert, node))}">${text}</a>`;
  const named =
    nodes.length > NODES_LINKED
      ? to(describeNodes(alert))
      : nodes.map((node, index) => [index > 0 && ", ", to(node, node)]);
  const tone = severity === "notice" ? "low" : quiet ? "unsure" : "bad";
  const details = [
    reason,
    place && `Where: ${place}.`,
    kind !== "silent" && silent.length > 0 && `Now silent: ${describeNodes({ nodes: silent })}.`,
    `Alert ${toldAs.get(alert.alert) ?? alert.alert}.`,
  ];
  const some = partly.get(alert.alert);
  const until = describeAcknowledgement({
    acknowledged: quiet ? { reason: quiet.reason, until: +quiet.until } : null,
    partlyAcknowledged: some && describeNodes({ nodes: some }),
  });
  return [
    [namesCluster && `${cluster}: `, named],
    markup`<b class="${tone}">${severity}</b>`,
    formatDay(+since),
    markup`${describeSymptom(alert)}${!!until && markup`<small><b class="unsure">Acknowledged</b> ${until}</small>`}
      <small class="note">${details.filter(Boolean).join(" ")}</small>`,
  ];
}
