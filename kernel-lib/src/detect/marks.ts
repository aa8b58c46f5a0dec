import { appliesTo, type History, type Outlier, type Series } from "../history/history";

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
  const byJob = history.jobids.map((jobid) => byJobid.get(jobid));
  return (series, row) => byJob[history.job[row]]?.find((entry) => appliesTo(entry, series));
}
