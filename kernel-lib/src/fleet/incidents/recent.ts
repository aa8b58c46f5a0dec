import { DAY } from "../../core/time/zones";
import type { Incident } from "./incident";

export const RECENT_DAYS = 30;

/**
 * The open incidents, each group by impact. Impact grows with time, so in one ranking the news would
 * come last. `latest` gives the time of a cluster's last measurement.
 */
export function openByAge(
  incidents: readonly Incident[],
  latest: ReadonlyMap<string, number>,
): { recent: Incident[]; earlier: Incident[] } {
  const open = incidents
    .filter(({ explainedBy }) => explainedBy === null)
    .sort((a, b) => b.impact - a.impact);
  const isRecent = ({ provisional, cluster, time }: Incident): boolean =>
    provisional || (latest.get(cluster) ?? Infinity) - time.getTime() <= RECENT_DAYS * DAY;
  return { recent: open.filter(isRecent), earlier: open.filter((one) => !isRecent(one)) };
}
