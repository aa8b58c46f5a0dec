import type { History } from "../history/history";
import { matchDismissals, type Dismissal } from "./dismissals";
import { findIncidents, mergeFindings, type IncidentOptions } from "./find";
import type { Findings } from "./incident";

/** What was found in some clusters, and the time of each one's last measurement. */
export interface Survey extends Findings {
  readonly latest: ReadonlyMap<string, number>;
  /** The ids of the incidents that were dismissed, and that no log explains. */
  readonly dismissed: ReadonlySet<string>;
}

/** Finds the incidents of histories that come one at a time, and ranks them together. */
export async function surveyOf(
  histories: AsyncIterable<History>,
  options: IncidentOptions,
  dismissalsFor?: (history: History) => readonly Dismissal[],
): Promise<Survey> {
  const latest = new Map<string, number>();
  const dismissed = new Set<string>();
  const parts: Findings[] = [];
  for await (const history of histories) {
    for (const { cluster, end } of history.series)
      latest.set(cluster, Math.max(latest.get(cluster) ?? -Infinity, history.time[end - 1]));
    const found = findIncidents(history, options);
    const matched = matchDismissals(history, found.incidents, dismissalsFor?.(history) ?? []);
    for (const { id, explainedBy } of found.incidents)
      if (explainedBy === null && matched.has(id)) dismissed.add(id);
    parts.push(found);
  }
  return { ...mergeFindings(parts), latest, dismissed };
}
