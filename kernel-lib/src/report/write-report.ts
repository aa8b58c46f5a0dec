import path from "node:path";
import { findAlerts, mergeAlerts } from "../fleet/alerts/find";
import type { History } from "../fleet/history/history";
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
import { planOf, type ReportOptions } from "./options";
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
  const read = await readInputs(data, plan);
  const findings = [...new Set(plan.clusters ?? read.history.clusters)].map((cluster) =>
    findIncidents(read.history, { cluster, metric: plan.metrics, sdFloor: plan.test.sdFloor }),
  );
  const incidents = findings.flatMap((found) => found.incidents);
  const history = plan.suggestedLogs ? withLogsFor(read.history, incidents) : read.history;
  const inputs = { ...read, history };
  const clusters = fleetStatus(history, plan);
  const { metrics, leastChange, state } = plan;
  // A cluster that has none of the chosen metrics is not reported on.
  const judged = metrics ? clusters.map(({ name }) => name) : (plan.clusters ?? history.clusters);
  const finding = { metrics, leastChange, better: plan.reading.better };
  const clusterAlerts = new Map(
    judged.map((cluster) => [cluster, findAlerts(read.history, { ...finding, cluster })]),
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
    incidents,
    groups: findings.flatMap(({ groups }) => groups),
    incidentNotes: findings.flatMap(({ notes }) => notes),
    mapped,
  };
  const site = (plan.singleFile ? singlePage : severalPages)(report, assets);
  const files = publish(index, site, ownsFolder);
  const summary = plainText(answerFor(clusters, alerts, acknowledgements));
  return { index, files, summary, warnings: inputs.warnings };
}
