import { entryFinder } from "../history/entry-index";
import type { History, Outlier, Series } from "../history/history";

/** Finds the outlier log's entry for a row of a series, if there is one. */
export function outlierFinder(
  history: History,
): (series: Series, row: number) => Outlier | undefined {
  const byJobid = new Map<string, Outlier[]>();
  for (const outlier of history.outliers) {
    const entries = byJobid.get(outlier.jobid) ?? [];
    byJobid.set(outlier.jobid, entries);
    entries.push(outlier);
  }
  const byJob = history.jobids.map((jobid) => {
    const entries = byJobid.get(jobid);
    return entries && entryFinder(entries);
  });
  return (series, row) => byJob[history.job[row]]?.(series).at(0);
}
