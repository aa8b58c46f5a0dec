import { lapseOf, startOf } from "../../core/telling/alertmanager";
import { describeAlert } from "../alerts/describe";
import { overdueNote } from "../told/overdue";
import type { ClusterStanding, OpenAlert, Standing } from "../told/standing";
import type { ToldAlert } from "../told/state";
import { SYNTHETIC } from "./news";

export const ALERT_NAME = "FleetlensFault";
const OVERDUE_NAME = "FleetlensOverdue";
const NODES_NAMED = 200;

/** Alertmanager knows an alert by its labels, so they hold nothing that can change. */
function labelsOf({ alert, cluster, severity, synthetic }: ToldAlert): Record<string, string> {
  const label = synthetic ? { synthetic: "true" } : undefined;
  return { alertname: ALERT_NAME, alert, cluster, severity, ...label };
}

/** For `POST /api/v2/alerts`. `interval` is the usual time between the cluster's runs. */
export function firing(told: ToldAlert, open: OpenAlert, interval: number, clock: Date): object {
  const { nodes, kind, reason, place } = open;
  const label = told.synthetic ? `${SYNTHETIC} ` : "";
  return {
    labels: labelsOf(told),
    annotations: {
      summary: `${label}${told.cluster}, ${describeAlert(open)}`,
      description: reason,
      kind,
      nodes: nodes.slice(0, NODES_NAMED).join(", ") + (nodes.length > NODES_NAMED ? ", …" : ""),
      ...(place && { place }),
    },
    startsAt: startOf(told.since, clock),
    endsAt: lapseOf(interval, clock),
  };
}

export function ended(told: ToldAlert, open: OpenAlert, clock: Date): object {
  return { ...firing(told, open, 0, clock), endsAt: clock };
}

/** Fires while a cluster's measurements are overdue, and ends once they are not. */
export function stoppage(one: ClusterStanding, { now, synthetic }: Standing, clock: Date): object {
  const { cluster, overdue, latest, interval } = one;
  const summary = overdue ? overdueNote(one, now) : `${cluster} is being measured again.`;
  const label = synthetic ? { synthetic: "true" } : undefined;
  return {
    labels: { alertname: OVERDUE_NAME, cluster, severity: "fault", ...label },
    annotations: { summary: synthetic ? `${SYNTHETIC} ${summary}` : summary },
    startsAt: startOf(latest, clock),
    endsAt: overdue ? lapseOf(interval ?? 0, clock) : clock,
  };
}
