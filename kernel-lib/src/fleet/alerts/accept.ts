import { formatDay } from "../../core/format";
import { joinKey } from "../../core/names";
import type { Change } from "../history/history";
import type { Alert, Coverage } from "./alert";
import { describeSymptom } from "./describe";

const ACCEPTED = "accepted";

/**
 * The changelog entry that resolves an alert by accepting its new level, or by retiring a node that
 * is silent. It is dated at the cluster's last measurement: a later one would not count until the
 * next run, and an earlier one would take the alert out of the past.
 */
export function acceptanceOf(
  alert: Alert,
  { latest }: Pick<Coverage, "latest">,
  reason: string = "",
): Change {
  const what = `${describeSymptom(alert)} since ${formatDay(alert.since.getTime())}`;
  return {
    time: latest.getTime(),
    clusters: [alert.cluster],
    nodes: alert.wholeCluster ? "all" : alert.nodes,
    type: [ACCEPTED, joinKey(alert.metrics.map(({ name }) => name))].join(" ").trim(),
    description: reason ? `${reason} (${what})` : what,
  };
}

/** Whether an entry accepts an alert after the event, and so announces no change. */
export function isAcceptance({ type }: Change): boolean {
  return type === ACCEPTED || type.startsWith(`${ACCEPTED} `);
}

/** An acceptance covers only the metrics that its type lists. Any other entry covers them all. */
export function coversMetric(change: Change, name: string): boolean {
  const listed = `, ${change.type.slice(ACCEPTED.length + 1)}, `;
  return !isAcceptance(change) || listed.includes(`, ${joinKey([name])}, `);
}
