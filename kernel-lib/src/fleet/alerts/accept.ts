import { formatDay } from "../../core/format";
import type { Change } from "../history/history";
import type { Alert, Coverage } from "./alert";
import { describeSymptom } from "./describe";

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
    type: "accepted",
    description: reason ? `${reason} (${what})` : what,
  };
}
