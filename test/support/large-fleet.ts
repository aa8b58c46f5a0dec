import { gaussianHistory } from "./gaussian-history";

export const DAY = 86_400_000;

/**
 * Synthetic noise, with more series than a summary has bands and more jobs than it has columns.
 * Node 421 is high in job 333, node 77 is low in job 100, and nodes 10 and 600 change on day 450.
 */
export function largeFleet(series = 700, jobs = 520) {
  const history = gaussianHistory(series, jobs, 2);
  history.metrics[0].values[421 * jobs + 333] += 40;
  history.metrics[0].values[77 * jobs + 100] -= 20;
  const change = {
    time: 450 * DAY,
    clusters: "all",
    type: "site",
    description: "new fans",
  } as const;
  return {
    ...history,
    metrics: history.metrics.map((metric) => ({ ...metric, better: "lower" as const })),
    changes: [{ ...change, nodes: ["10", "600"] }],
  };
}
