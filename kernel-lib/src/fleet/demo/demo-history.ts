import { randomLcg, randomNormal } from "d3-random";
import { checkOptions, wholeFrom, withoutNulls } from "../../core/options";
import type { Change, History, Outlier, Series } from "../history/history";
import { simulateCpu, type Reading } from "./cpu-model";
import { CPUS_PER_NODE, FIRST_DAY, FLEET, type Cluster } from "./fleet";
import { chassisOf, planRuns, roomByDay, type Random, type Run } from "./runs";

export interface DemoOptions {
  /** A whole number. Each gives other noise around the same faults. Default: 1. */
  readonly seed?: number;
}

const UNITS: Record<keyof Reading, string> = {
  performance: "Gflop/s",
  frequency: "GHz",
  temperature: "°C",
};
export const LARGEST_SEED: number = 2 ** 32 - 1;
const FIRST_JOBID = 100_001;
/** The chance that a node is taken by someone else when a run starts. */
const SHARE_BUSY = 0.03;

/** A history under construction. */
interface Draft extends Record<keyof Reading | "time" | "job", number[]> {
  readonly series: Series[];
  readonly jobids: string[];
  readonly outliers: Outlier[];
}

/**
 * Synthetic measurements of an invented site, 363 nodes in 8 clusters, with planted faults and
 * their logs. The cluster `aspen` has every kind of fault.
 *
 * @example
 * const result = detect(demoHistory(), { cluster: "aspen", metric: "temperature" });
 */
export function demoHistory(options: DemoOptions = {}): History {
  checkOptions(withoutNulls(options), { seed: wholeFrom(0, LARGEST_SEED) });
  const random = randomLcg(options.seed ?? 1);
  const room = roomByDay(random);
  const draft: Draft = {
    series: [],
    jobids: [],
    outliers: [],
    time: [],
    job: [],
    performance: [],
    frequency: [],
    temperature: [],
  };
  for (const cluster of FLEET) addCluster(draft, cluster, planRuns(cluster, room, random), random);
  return {
    length: draft.time.length,
    clusters: FLEET.map(({ name }) => name),
    series: draft.series,
    time: new Float64Array(draft.time),
    job: new Uint32Array(draft.job),
    jobids: draft.jobids,
    metrics: (Object.keys(UNITS) as (keyof Reading)[]).map((name) => ({
      name,
      unit: UNITS[name],
      values: new Float64Array(draft[name]),
    })),
    changes: FLEET.flatMap(changesOf).sort((a, b) => a.time - b.time),
    outliers: draft.outliers,
    synthetic: true,
    warnings: [],
  };
}

function addCluster(draft: Draft, cluster: Cluster, runs: readonly Run[], random: Random): void {
  const gaussian = randomNormal.source(random)();
  const nodes = Array.from({ length: cluster.nodes }, (_, index) => index + 1);
  const firstJob = draft.jobids.length;
  for (const { powerDrop } of runs) {
    const jobid = String(FIRST_JOBID + draft.jobids.length);
    draft.jobids.push(jobid);
    const hit = nodes.filter((node) => chassisOf(node) === powerDrop).map(String);
    if (hit.length > 0) draft.outliers.push(powerDropEntry(cluster, hit, jobid));
  }

  for (const node of nodes) {
    // Every node takes the last run, so that the latest state of the fleet is complete.
    const isBusy = runs.map((run) => random() < SHARE_BUSY && run !== runs.at(-1));
    for (let cpu = 0; cpu < CPUS_PER_NODE; cpu++) {
      const measure = simulateCpu(cluster, node, cpu, gaussian);
      const start = draft.time.length;
      runs.forEach((run, index) => {
        const reading = isBusy[index] ? undefined : measure(run);
        if (reading) addRow(draft, timeOfDay(run.day), firstJob + index, reading);
      });
      const end = draft.time.length;
      draft.series.push({ cluster: cluster.name, node: `${node}`, cpu: `${cpu}`, start, end });
    }
  }
}

function addRow(draft: Draft, time: number, job: number, reading: Reading): void {
  draft.time.push(time);
  draft.job.push(job);
  draft.performance.push(reading.performance);
  draft.frequency.push(reading.frequency);
  draft.temperature.push(reading.temperature);
}

const SECONDS_PER_DAY = 86_400;

/** In whole seconds, as a scheduler would record it. */
const timeOfDay = (day: number): number => FIRST_DAY + Math.round(day * SECONDS_PER_DAY) * 1000;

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

function powerDropEntry(cluster: Cluster, nodes: string[], jobid: string): Outlier {
  return { clusters: [cluster.name], nodes, jobid, description: "power supply dropped out" };
}
