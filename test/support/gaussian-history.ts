import { randomLcg, randomNormal } from "d3-random";
import type { History } from "../../kernel-lib/src/fleet/history/history";

const DAY = 86_400_000;

/**
 * Series of equal length in which nothing happens: each metric (`m0`, `m1`…) is Gaussian around a
 * fixed level, and correlated with the others.
 */
export function gaussianHistory(seriesCount: number, runs: number, metricCount = 1): History {
  const gaussian = randomNormal.source(randomLcg(1966))();
  const length = seriesCount * runs;
  const job = new Uint32Array(length).map((_, row) => row % runs);
  const common = new Float64Array(length).map(gaussian);
  return {
    length,
    clusters: ["gauss"],
    series: Array.from({ length: seriesCount }, (_, index) => ({
      cluster: "gauss",
      node: String(index),
      cpu: "0",
      start: index * runs,
      end: (index + 1) * runs,
    })),
    time: new Float64Array(length).map((_, row) => job[row] * DAY),
    job,
    jobids: Array.from({ length: runs }, (_, run) => String(run)),
    metrics: Array.from({ length: metricCount }, (_, index) => ({
      name: `m${index}`,
      unit: "",
      values: common.map((noise) => (60 + noise + gaussian()) * 1000 ** index),
    })),
    changes: [],
    outliers: [],
    synthetic: true,
    warnings: [],
  };
}
