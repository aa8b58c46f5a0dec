import { expect, it } from "vitest";
import { demoHistory, detect, findIncidents, historyFromRows } from "../../../kernel-lib/src";
import { findAlerts } from "../../../kernel-lib/src/fleet/alerts/find";
import type { History } from "../../../kernel-lib/src/fleet/history/history";
import { joinSeries } from "../../../kernel-lib/src/fleet/history/join";
import { splitByCluster } from "../../../kernel-lib/src/fleet/history/split";
import {
  packHistory,
  unpackHistory,
} from "../../../kernel-lib/src/views/shared/fleet/history-codec";
import { troubledRows } from "../../support/report";

/** Two clusters with jobs and drivers of their own, and a failed run in the second. */
function awkwardHistory(): History {
  const rows = ["a", "b"].flatMap((cluster) =>
    troubledRows({ cluster }).map((row) => ({
      ...row,
      jobid: `${cluster}-${row.node}-${row.jobid}`,
      driver: `v-${cluster}${row.node}`,
    })),
  );
  const history = historyFromRows(rows, { tags: ["driver"] });
  const row = history.series[4].start + 2;
  const failed = new Uint8Array(history.length).fill(1, row, row + 1);
  const [first, ...others] = history.metrics;
  const metrics = [{ ...first, failures: new Map([[row, "crashed"]]) }, ...others];
  return { ...history, failed, metrics };
}

const stored = (history: History, series = history.series) =>
  unpackHistory(packHistory(history, series, history.metrics));

it("gives each cluster only its own rows, jobs, tags and failures", () => {
  const history = awkwardHistory();
  const own = splitByCluster(history).get("b");
  expect([own.length, own.jobids.length]).toEqual([80, 80]);
  expect(stored(own)).toEqual(stored(history, history.series.slice(3)));
  expect(own.metrics[0].failures).toEqual(new Map([[32, "crashed"]]));
});

it("finds in a cluster's own history what it finds in the whole, logs included", () => {
  const history = demoHistory();
  const cluster = history.clusters.find((name) => name.endsWith("elm"));
  const own = splitByCluster(history).get(cluster);
  const options = { cluster, metric: "temperature" };
  expect(detect(own, options).toCsv()).toBe(detect(history, options).toCsv());
  expect(findAlerts(own, options)).toEqual(findAlerts(history, options));
  expect(findIncidents(own, options)).toEqual(findIncidents(history, options));
});

it("joins batches of series into the history that they came from", () => {
  const history = splitByCluster(awkwardHistory()).get("b");
  const batches = history.series.map((one) => stored(history, [one]));
  expect(joinSeries(batches)).toEqual(stored(history));
});
