import { formatDay, metricLabel } from "../../core/format";
import { toCsv, type CsvCell } from "../../core/table/write-csv";
import type { History, Scope } from "../history/history";

export const DEMO_FILES = {
  measurements: "synthetic-measurements.csv",
  changelog: "synthetic-changelog.csv",
  outliers: "synthetic-outliers.csv",
} as const;

/** In the cluster's name, the label follows the data into any tool and any excerpt. */
const labelled = (cluster: string): string => `synthetic-${cluster}`;

const listOf = (scope: Scope, spell: (name: string) => string = String): string =>
  scope === "all" ? scope : scope.map(spell).join("/");

/** The demo history and its logs as CSV, by file name. */
export function demoFiles(history: History): Record<string, string> {
  const { metrics, changes, outliers } = history;
  return {
    [DEMO_FILES.measurements]: toCsv(
      ["cluster", "node", "cpu", "jobid", "time", ...metrics.map(metricLabel)],
      measurementRows(history),
    ),
    [DEMO_FILES.changelog]: toCsv(
      ["date", "cluster", "node", "type", "description"],
      changes.map(({ time, clusters, nodes, type, description }) => [
        formatDay(time),
        listOf(clusters, labelled),
        listOf(nodes),
        type,
        description,
      ]),
    ),
    [DEMO_FILES.outliers]: toCsv(
      ["cluster", "node", "jobid", "description"],
      outliers.map(({ clusters, nodes, jobid, description }) => [
        listOf(clusters, labelled),
        listOf(nodes),
        jobid,
        description,
      ]),
    ),
  };
}

function* measurementRows({ series, time, job, jobids, metrics }: History): Generator<CsvCell[]> {
  for (const { cluster, node, cpu, start, end } of series) {
    for (let row = start; row < end; row++) {
      const keys = [
        labelled(cluster),
        node,
        cpu,
        jobids[job[row]],
        new Date(time[row]).toISOString(),
      ];
      yield [...keys, ...metrics.map(({ values }) => values[row])];
    }
  }
}
