import path from "node:path";
import { unknownName } from "../core/names";
import type { Alerts } from "../fleet/alerts/alert";
import { findAlerts, mergeAlerts } from "../fleet/alerts/find";
import { DEFAULT_CLUSTER } from "../fleet/history/from-tables";
import type { History } from "../fleet/history/history";
import { splitByCluster } from "../fleet/history/split";
import { findIncidents } from "../fleet/incidents/find";
import { withLogsFor } from "../fleet/incidents/suggest";
import { NO_ACKNOWLEDGEMENTS } from "../fleet/told/acknowledgements";
import { resolvePath } from "../io/files/files";
import { readAcknowledgements } from "../io/fleet/acknowledge";
import type { HistorySource } from "../io/fleet/read-history";
import { FRONT_PAGE } from "../views/shared/report-page";
import { answerFor, plainText } from "./answer";
import { mappedClusters } from "./cluster-page";
import { readInputs } from "./inputs";
import { planOf, type Plan, type ReportOptions } from "./options";
import { severalPages, singlePage } from "./pages";
import { checkDestination, publish } from "./publish";
import { standaloneAssets } from "./standalone";
import { fleetStatus } from "./status";

export interface WrittenReport {
  /** The path of the page to open. */
  readonly index: string;
  /** The paths of all its files. */
  readonly files: readonly string[];
  /** The front page's answer to "is anything wrong?". */
  readonly summary: string;
  readonly warnings: readonly string[];
}

/**
 * Writes a static site on a history, or on the files, URLs or rows to read one from.
 *
 * @example
 * await writeReport("stats.csv", { out: "report", changelog: "changes.csv" });
 */
export async function writeReport(
  data: History | HistorySource,
  options: ReportOptions,
): Promise<WrittenReport> {
  const plan = planOf(options);
  const out = resolvePath(plan.out);
  const ownsFolder = !(plan.singleFile && /\.html?$/i.test(out));
  const index = ownsFolder ? path.join(out, FRONT_PAGE) : out;
  checkDestination(index);

  const assets = await standaloneAssets();
  const inputs = await readInputs(data, plan);
  const { metrics, leastChange, state } = plan;
  const histories = chosenHistories(inputs.history, plan);
  const findings = histories.map((own) =>
    findIncidents(own, { metric: metrics, sdFloor: plan.test.sdFloor }),
  );
  const tested = findings.map(({ incidents }, index) => ({
    history: plan.suggestedLogs ? withLogsFor(histories[index], incidents) : histories[index],
    incidents,
  }));
  const clusters = fleetStatus(inputs.history, tested, plan);
  const reported = new Set(clusters.map(({ name }) => name));
  const finding = { metrics, leastChange, better: plan.reading.better };
  const clusterAlerts = new Map(
    histories.flatMap((own): [string, Alerts][] => {
      const [cluster] = own.clusters;
      // A cluster that has none of the chosen metrics is not reported on.
      if (metrics && !reported.has(cluster)) return [];
      // Notes name the default cluster only if they know of others.
      const known = cluster === DEFAULT_CLUSTER ? inputs.history.clusters : own.clusters;
      return [[cluster, findAlerts({ ...own, clusters: known }, { ...finding, cluster })]];
    }),
  );
  const alerts = mergeAlerts([...clusterAlerts.values()]);
  const acknowledgements = state ? await readAcknowledgements(state, alerts) : NO_ACKNOWLEDGEMENTS;
  const mapped = mappedClusters(inputs, clusters);
  const report = {
    plan,
    inputs,
    clusters,
    alerts,
    clusterAlerts,
    acknowledgements,
    incidents: findings.flatMap(({ incidents }) => incidents),
    groups: findings.flatMap(({ groups }) => groups),
    incidentNotes: findings.flatMap(({ notes }) => notes),
    mapped,
  };
  const site = (plan.singleFile ? singlePage : severalPages)(report, assets);
  const files = publish(index, site, ownsFolder);
  const summary = plainText(answerFor(clusters, alerts, acknowledgements));
  return { index, files, summary, warnings: inputs.warnings };
}

function chosenHistories(history: History, { clusters }: Plan): History[] {
  const all = splitByCluster(history);
  return [...new Set(clusters ?? history.clusters)].map((cluster) => {
    const own = all.get(cluster);
    if (!own) throw unknownName("cluster", cluster, history.clusters);
    return own;
  });
}
