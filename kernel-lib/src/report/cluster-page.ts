import { FleetlensError, quote } from "../core/error";
import { formatCount } from "../core/format";
import { keyOf } from "../diagnose/match-nodes";
import { matchNodes } from "../diagnose/score-frames";
import { sampledInterval } from "../fleet/account/cadence";
import { timeExtent } from "../fleet/history/history";
import { notesOn } from "../views/alerts/standing";
import { packTopology } from "../views/network/topology-codec";
import { countRows, estimatePacked, packHistory } from "../views/shared/fleet/history-codec";
import { MOST_BYTES } from "../views/shared/pack";
import { toFragment, type ClusterData } from "../views/shared/report-page";
import { addressOf, faultsOf, faultyNodes, openAlerts } from "./alert-table";
import { describeMetric, pageHeader } from "./front-page";
import { jsonElement, markup, type Markup } from "./html";
import type { Inputs } from "./inputs";
import { silentNodes, worstNodes } from "./node-tables";
import type { Report } from "./pages";
import type { ClusterStatus } from "./status";
import { MOST_PAGE_VALUES, summarise, type SetAside } from "./summaries";

/** A cluster's status, and its measurements, from which the page's script draws the views. */
export function clusterPage(
  report: Report,
  cluster: ClusterStatus,
  home: string,
  setAside: SetAside,
): Markup {
  const found = report.clusterAlerts.get(cluster.name) ?? report.alerts;
  const tabs = cluster.metrics.map((status) => {
    const { text, tone } = describeMetric(report, cluster.name, status);
    const { name } = status.metric;
    const url = toFragment({ cluster: cluster.name, metric: name });
    return markup`<a class="cell ${tone}" href="${url}">${name}<small>${text}</small></a>`;
  });
  return markup`<main class="cluster" data-cluster="${toFragment({ cluster: cluster.name })}">
    <nav class="home"><a href="${home}">← ${report.plan.title}</a></nav>
    ${pageHeader(report, cluster.name, [cluster], found, toFragment)}
    ${found.open.length + notesOn(found, report.acknowledgements).length > 0 && openAlerts(report, found, toFragment)}
    ${worstNodes([cluster], toFragment)}${silentNodes([cluster], toFragment)}
    <nav class="metrics" aria-label="Metrics">${tabs}</nav>
    <div class="views"><noscript>The figures need JavaScript.</noscript></div>
    ${jsonElement(clusterData(report, cluster, setAside))}</main>`;
}

function clusterData(report: Report, cluster: ClusterStatus, setAside: SetAside): ClusterData {
  const { inputs, plan, mapped } = report;
  const fault = faultsOf(report, cluster.name).at(0);
  const { topology } = inputs;
  const { history } = cluster;
  const metrics = cluster.metrics.map(({ metric }) => metric);
  const { series } = history;
  const isLarge = countRows(series) * metrics.length > MOST_PAGE_VALUES;
  if (isLarge && plan.singleFile && estimatePacked(history, series, metrics).bytes > MOST_BYTES) {
    throw new FleetlensError(
      `The ${formatCount(countRows(series))} measurements of ${quote(cluster.name)} pass the ` +
        `${MOST_BYTES / 2 ** 20} MB that a single file holds. Write the report as a folder, ` +
        "or on fewer metrics or a shorter time.",
    );
  }
  const [first, last] = timeExtent(history, series);
  return {
    measurements: isLarge
      ? summarise({ ...history, metrics }, plan.test, setAside)
      : packHistory(history, series, metrics),
    extent: [first, last + sampledInterval(history, series)],
    settings: { ...plan.test, cluster: cluster.name, metrics: [] },
    metric: (fault && addressOf(fault).metric) ?? (cluster.alarms.at(0)?.metric ?? metrics[0]).name,
    nodes: cluster.metrics.map(({ metric, notableNode }) => [
      metric.name,
      faultyNodes(report, cluster.name, metric.name).at(0) ?? notableNode,
    ]),
    topology: topology && mapped.has(cluster.name) ? packTopology(topology) : undefined,
  };
}

/** The clusters that have a node in the topology. */
export function mappedClusters(
  { topology }: Inputs,
  clusters: readonly ClusterStatus[],
): Set<string> {
  if (!topology) return new Set();
  const series = clusters.flatMap(({ history }) => history.series);
  try {
    const { nodesOf } = matchNodes(topology, series);
    return new Set(series.filter((one) => nodesOf.get(keyOf(one))?.length).map((s) => s.cluster));
  } catch (error) {
    if (!(error instanceof FleetlensError)) throw error;
    const [{ cluster, node }] = series;
    throw new FleetlensError(
      `No measured node is in the topology ${quote(topology.name)}. Name its hosts like ` +
        `${quote(`${cluster}-${node}`)}, or report on the one cluster that it describes.`,
    );
  }
}
