import type { History } from "../history/history";
import { findIncidents, mergeFindings, type IncidentOptions } from "./find";
import type { Findings } from "./incident";

/** What was found in some clusters, and the time of each one's last measurement. */
export interface Survey extends Findings {
  readonly latest: ReadonlyMap<string, number>;
}

/** Finds the incidents of histories that come one at a time, and ranks them together. */
export async function surveyOf(
  histories: AsyncIterable<History>,
  options: IncidentOptions,
): Promise<Survey> {
  const latest = new Map<string, number>();
  const parts: Findings[] = [];
  for await (const history of histories) {
    for (const { cluster, end } of history.series)
      latest.set(cluster, Math.max(latest.get(cluster) ?? -Infinity, history.time[end - 1]));
    parts.push(findIncidents(history, options));
  }
  return { ...mergeFindings(parts), latest };
}
