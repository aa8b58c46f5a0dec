import { describe, expect, it } from "vitest";
import { momentsOf } from "../../../kernel-lib/src/core/stats/moments";
import { demoHistory } from "../../../kernel-lib/src/fleet/demo/demo-history";
import { detect } from "../../../kernel-lib/src/fleet/detect/detect";
import type { ResultRow } from "../../../kernel-lib/src/fleet/detect/rows";
import { findMetric } from "../../../kernel-lib/src/fleet/history/history";

const history = demoHistory();
const DAY = 86_400_000;

const onAspen = (metric: string, window = 1) =>
  detect(history, { cluster: "aspen", metric, window });
const nodesOf = (rows: readonly { node: string }[]) => [...new Set(rows.map(({ node }) => node))];

function correlation(xs: number[], ys: number[]) {
  const [x, y] = [momentsOf(xs), momentsOf(ys)];
  const products = xs.reduce((sum, value, i) => sum + (value - x.mean) * (ys[i] - y.mean), 0);
  return products / (xs.length - 1) / x.sd / y.sd;
}

describe("demoHistory", () => {
  it("is a synthetic site of 363 nodes in 8 clusters", () => {
    expect(history.synthetic).toBe(true);
    expect(history.clusters).toHaveLength(8);
    expect(new Set(history.series.map(({ cluster, node }) => `${cluster}-${node}`)).size).toBe(363);
    expect(history.metrics.map(({ name, unit }) => `${name} ${unit}`)).toEqual([
      "performance Gflop/s",
      "frequency GHz",
      "temperature °C",
    ]);
  });

  it("depends on the seed and on nothing else", () => {
    const temperatures = (seed?: number) =>
      Buffer.from(findMetric(demoHistory({ seed }), "temperature").values.buffer);
    expect(temperatures().equals(temperatures(1))).toBe(true);
    expect(temperatures().equals(temperatures(2))).toBe(false);
    expect(() => demoHistory({ seed: 0.5 })).toThrow("seed takes a whole number");
  });

  it("shares noise within a chassis, and slows a warm CPU", () => {
    const result = detect(history, { cluster: "elm", metric: ["temperature", "performance"] });
    const [first, sameChassis, otherChassis] = [1, 2, 5].map((node) =>
      result.rows({ node, cpu: 0 }),
    );
    const column = (rows: ResultRow[], metric = "temperature") =>
      rows.map(({ measured }) => measured[metric]);
    const inJobsOf = (rows: ResultRow[], others: ResultRow[]) =>
      column(rows.filter(({ jobid }) => others.some((other) => other.jobid === jobid)));
    const withFirst = (rows: ResultRow[]) =>
      correlation(inJobsOf(first, rows), inJobsOf(rows, first));

    expect(withFirst(sameChassis)).toBeGreaterThan(0.6);
    expect(withFirst(otherChassis)).toBeLessThan(0.45);
    expect(correlation(column(first), column(first, "performance"))).toBeLessThan(-0.3);
  });

  it("is quiet on a cluster with no fault", () => {
    const { abnormalShare } = detect(history, { cluster: "elm", metric: "temperature" }).summary();
    expect(abnormalShare).toBeLessThan(0.002);
  });

  it.each([
    ["chassis fan failed", "temperature", "high", 4],
    ["chassis fan replaced", "temperature", "low", 4],
    ["BIOS upgrade", "frequency", "low", 32],
  ] as const)("shows the logged change %j", (description, metric, verdict, count) => {
    const { time, nodes } = history.changes.find(
      (change) => change.description === description && change.clusters.includes("aspen"),
    )!;
    const days = { since: new Date(time), until: new Date(time + 10 * DAY) };
    const seen = nodesOf(onAspen(metric).rows({ verdict, outlier: false, ...days }));
    expect(seen).toHaveLength(count);
    if (nodes !== "all") expect(seen).toEqual(nodes);
  });

  it("logs its power drops as outliers", () => {
    const marked = onAspen("performance").rows({ outlier: true, verdict: ["low", "normal"] });
    expect(new Set(marked.map(({ verdict }) => verdict))).toEqual(new Set(["low"]));
  });

  it("leaves a recent fault, a slow drift and a silent node to be found", () => {
    const now = { abnormal: true, latest: true };
    expect(nodesOf(onAspen("temperature").rows(now))).toEqual(["18"]);
    expect(nodesOf(onAspen("temperature", 5).rows(now))).toEqual(["18", "22"]);
    expect(nodesOf(onAspen("temperature").summary().silent)).toEqual(["30"]);
  });
});
