import type { Change, Outlier } from "../history/history";
import { FIRST_DAY, type Cluster } from "./fleet";

const SECONDS_PER_DAY = 86_400;

/** In whole seconds, as a scheduler would record it. */
export const timeOfDay = (day: number): number =>
  FIRST_DAY + Math.round(day * SECONDS_PER_DAY) * 1000;

/** The entries for the faults that were noticed. */
export function changesOf(cluster: Cluster): Change[] {
  return cluster.faults.flatMap(({ nodes, from, until, log }) => {
    if (!log) return [];
    const entry = (day: number, description: string): Change => ({
      time: timeOfDay(day),
      clusters: [cluster.name],
      nodes: nodes?.map(String) ?? "all",
      type: log.type,
      description,
    });
    const ending = until === undefined || log.ends === undefined ? [] : [entry(until, log.ends)];
    return [entry(from, log.begins), ...ending];
  });
}

export function powerDropEntry(cluster: Cluster, nodes: string[], jobid: string): Outlier {
  return { clusters: [cluster.name], nodes, jobid, description: "power supply dropped out" };
}
