import { randomLcg, randomNormal } from "d3-random";
import { DAY } from "../../core/time/zones";
import type { History } from "../../fleet/history/history";

/** What an operator wrote in the two logs, as days counted from 1. Each applies to every CPU. */
export interface Logs {
  readonly changes?: readonly number[];
  readonly outliers?: readonly number[];
}

/**
 * A synthetic history with one measurement a day, so that a lesson can run `detect` itself.
 * Each metric holds the first CPU's `days` values, then the next CPU's, and so on.
 */
export function dailyHistory(
  metrics: Readonly<Record<string, readonly number[]>>,
  days: number,
  { changes = [], outliers = [] }: Logs = {},
): History {
  const { length } = Object.values(metrics)[0];
  const job = new Uint32Array(length).map((_, row) => row % days);
  const everywhere = { clusters: "all", nodes: "all", description: "" } as const;
  return {
    length,
    clusters: ["course"],
    series: Array.from({ length: length / days }, (_, index) => ({
      cluster: "course",
      node: `${index + 1}`,
      cpu: "0",
      start: index * days,
      end: (index + 1) * days,
    })),
    time: new Float64Array(job).map((index) => (index + 1) * DAY),
    job,
    jobids: Array.from({ length: days }, (_, index) => `${index + 1}`),
    metrics: Object.entries(metrics).map(([name, values]) => ({
      name,
      unit: "",
      values: new Float64Array(values),
    })),
    changes: changes.map((day) => ({ ...everywhere, time: day * DAY, type: "" })),
    outliers: outliers.map((day) => ({ ...everywhere, jobid: `${day}` })),
    synthetic: true,
    warnings: [],
  };
}

/** The day, from 1, of a row of such a history. */
export function dayOf({ time }: { readonly time: Date }): number {
  return time.getTime() / DAY;
}

/** `count` standard normal values, the same for the same seed. */
export function normalNoise(seed: number, count: number): number[] {
  const draw = randomNormal.source(randomLcg(seed))();
  return Array.from({ length: count }, () => draw());
}
