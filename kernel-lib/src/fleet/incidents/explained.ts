import { bisectLeft, group } from "d3-array";
import { inScope, type Change, type History, type Outlier } from "../history/history";
import type { Incident } from "./incident";
import { DATE_SLACK } from "./thresholds";

/** The descriptions of the log entries that between them cover an incident; null if they do not. */
export function explanationOf(
  history: History,
  incident: Incident,
  runStarts: Float64Array,
): string | null {
  const inCluster = ({ clusters }: Change | Outlier): boolean =>
    inScope(clusters, incident.cluster);
  const changes = history.changes.filter(
    (change) => inCluster(change) && isNear(change, incident, runStarts),
  );
  const outliers = outliersByJob(history.outliers);
  // An entry for every node says nothing of the few that did something else on that date.
  const names = ({ nodes }: Change, node: string): boolean =>
    nodes === "all" ? isWidespread(history, incident) : nodes.includes(node);

  const byChange = incident.nodes.map((node) => changes.find((change) => names(change, node)));
  const byOutlier = incident.jobs.map(({ node, jobid }) =>
    outliers.get(jobid)?.find((entry) => inCluster(entry) && inScope(entry.nodes, node)),
  );
  const entries = incident.kind === "shift" ? byChange : byOutlier;
  if (!entries.every((entry) => entry !== undefined)) return null;
  return [...new Set(entries.map(({ description }) => description || "logged"))].join("; ");
}

const indexed = new WeakMap<readonly Outlier[], ReadonlyMap<string, Outlier[]>>();

/** Indexed once, since both the log and the incidents grow with the history. */
function outliersByJob(outliers: readonly Outlier[]): ReadonlyMap<string, Outlier[]> {
  const byJob = indexed.get(outliers) ?? group(outliers, ({ jobid }) => jobid);
  indexed.set(outliers, byJob);
  return byJob;
}

/** Logs are kept by the day, and often a little off. */
function isNear({ time }: Change, incident: Incident, runStarts: Float64Array): boolean {
  const runOf = (moment: number): number => bisectLeft(runStarts, moment);
  const earliest = runOf((incident.lastNormal ?? incident.time).getTime());
  // An entry from before the first measurement cuts nothing.
  return (
    time > runStarts[0] &&
    runOf(time) >= earliest - DATE_SLACK &&
    runOf(time) <= runOf(incident.time.getTime()) + DATE_SLACK
  );
}

function isWidespread({ series }: History, { cluster, cpus, wholeCluster }: Incident): boolean {
  return wholeCluster || 2 * cpus.length > series.filter((one) => one.cluster === cluster).length;
}
