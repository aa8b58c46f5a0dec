import { isAbnormal, type Scores } from "../../../fleet/detect/scores";
import type { History, Series } from "../../../fleet/history/history";
import type { Period } from "./state";

/** Ranks nodes by their alarms in the period that no outlier entry explains, then by worst score. */
export function worstFirst(
  series: readonly Series[],
  { time }: History,
  { marked, outcome, score }: Scores,
  [from, to]: Period,
): Series[] {
  const byNode = new Map<string, { alarms: number; worst: number }>();
  const ranked = series.map((one) => {
    const rank = byNode.get(one.node) ?? { alarms: 0, worst: 0 };
    byNode.set(one.node, rank);
    for (let row = one.start; row < one.end; row++) {
      if (marked[row] || time[row] < from || time[row] >= to) continue;
      if (isAbnormal(outcome[row])) rank.alarms++;
      rank.worst = Math.max(rank.worst, Math.abs(score[row]));
    }
    return { one, rank };
  });
  return ranked
    .sort((a, b) => b.rank.alarms - a.rank.alarms || b.rank.worst - a.rank.worst)
    .map(({ one }) => one);
}
