import { checkArgument } from "../../core/arguments";
import { DAY } from "../../core/time/zones";
import { aHistory, withEntries, type Change, type History, type Outlier } from "../history/history";
import { describeChanges } from "./describe";
import { findIncidents, type IncidentOptions } from "./find";
import { someIncidents, type Incident, type SomeIncidents } from "./incident";

export interface SuggestedLogs {
  readonly changes: readonly Change[];
  readonly outliers: readonly Outlier[];
}

/** A change for each shift, and an outlier for each job of a transient. */
export function suggestLogs(found: SomeIncidents): SuggestedLogs {
  checkArgument("suggestLogs", found, someIncidents);
  const inOrder = [...("incidents" in found ? found.incidents : found)].sort(
    (a, b) => a.time.getTime() - b.time.getTime(),
  );
  return {
    changes: inOrder.filter(({ kind }) => kind === "shift").map(changeFor),
    outliers: inOrder.flatMap(outliersFor),
  };
}

/**
 * The history with entries added to its logs for the incidents that they do not explain. Provisional
 * ones are left out, so that what has only just happened still raises its alarm.
 */
export function withSuggestedLogs(history: History, options: IncidentOptions = {}): History {
  checkArgument("withSuggestedLogs", history, aHistory);
  return withLogsFor(history, findIncidents(history, options).incidents);
}

/** The same, for incidents that have been found already. */
export function withLogsFor(history: History, incidents: readonly Incident[]): History {
  const { changes, outliers } = missingLogs(incidents);
  return withEntries(history, {
    changes: [...history.changes, ...changes].sort((a, b) => a.time - b.time),
    outliers: [...history.outliers, ...outliers],
  });
}

/** The entries for the incidents that are open and no longer provisional. */
export function missingLogs(incidents: readonly Incident[]): SuggestedLogs {
  return suggestLogs(
    incidents.filter(({ explainedBy, provisional }) => explainedBy === null && !provisional),
  );
}

function changeFor(incident: Incident): Change {
  const time = incident.time.getTime();
  // A bare date reads better, where midnight falls after the last normal measurement.
  const midnight = Math.floor(time / DAY) * DAY;
  return {
    time: midnight > (incident.lastNormal?.getTime() ?? -Infinity) ? midnight : time,
    clusters: [incident.cluster],
    nodes: incident.wholeCluster ? "all" : incident.nodes,
    type: "detected",
    description: describeChanges(incident),
  };
}

function outliersFor(incident: Incident): Outlier[] {
  const byJob = new Map<string, Set<string>>();
  for (const { node, jobid } of incident.jobs)
    byJob.set(jobid, (byJob.get(jobid) ?? new Set<string>()).add(node));
  const description = describeChanges(incident);
  return [...byJob].map(([jobid, nodes]) => ({
    clusters: [incident.cluster],
    nodes: [...nodes],
    jobid,
    description,
  }));
}
