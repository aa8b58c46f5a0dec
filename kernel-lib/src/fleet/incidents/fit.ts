import { median } from "../../core/stats/quantile";
import { robustSd } from "../account/noise";
import type { Metric } from "../history/history";
import { clip, runningMedian } from "./robust";
import { findSteps, levelsOf, type Step } from "./steps";
import {
  CLIP,
  FEWEST_PEERS,
  FLEET_SHIFT_SIZE,
  FLEET_WANDER,
  LONGEST_TRANSIENT,
  SHIFT_SIZE,
} from "./thresholds";
import { valuesAt, type NodeVisits, type Timetable } from "./timetable";

/** One metric over time: of a CPU by visit, or of the fleet by run. */
export interface Channel {
  readonly values: Float64Array;
  readonly noise: number;
  /** The least size of a shift, in the metric's unit. */
  readonly leastShift: number;
}

/** One metric of one CPU, less what the whole fleet did. */
export interface CpuChannel extends Channel {
  readonly cpu: number;
  readonly metric: number;
}

export interface NodeFit {
  readonly visits: NodeVisits;
  readonly channels: readonly CpuChannel[];
  readonly steps: readonly Step[];
}

/** A cluster as the sum of what its nodes did together and what each did alone. */
export interface Fit {
  readonly timetable: Timetable;
  readonly metrics: readonly Metric[];
  /** By metric: the noise of one measurement of a typical CPU. */
  readonly noise: readonly number[];
  /** By metric: the fleet's median at each run, and its steps. Empty in a small cluster. */
  readonly fleet: readonly Channel[];
  readonly fleetSteps: readonly Step[];
  readonly nodes: readonly NodeFit[];
}

/** The fleet's median follows a run's shared noise up to this size. Beyond, it is an incident. */
const SHARED_NOISE_LIMIT = 3;

/** Separates the fleet's part from each node's by medians, as Tukey's median polish does. */
export function fitCluster(timetable: Timetable, metrics: readonly Metric[], sdFloor: number): Fit {
  const raw = timetable.nodes.map(({ rows }) =>
    rows.flatMap((cpuRows, cpu) =>
      metrics.map(({ values }, metric) => ({ cpu, metric, values: valuesAt(cpuRows, values) })),
    ),
  );
  const pooled = (figures: readonly (readonly number[])[], metric: number): number =>
    median(
      figures.flatMap((ofNode) => ofNode.filter((_, index) => index % metrics.length === metric)),
    );
  const centres = raw.map((channels) => channels.map(({ values }) => median(values)));
  const ownNoise = raw.map((channels) => channels.map(({ values }) => residualSd(values)));
  const floors = metrics.map(
    (_, metric) => Math.abs(pooled(centres, metric)) * sdFloor || tiny(metrics[metric]),
  );
  const noise = metrics.map((_, metric) => Math.max(pooled(ownNoise, metric) || 0, floors[metric]));

  const fitAgainst = (offsets: (node: number, channel: number) => Float64Array): Fit => {
    const hasPeers = timetable.nodes.length >= FEWEST_PEERS;
    const fleet = hasPeers
      ? metrics.map((_, metric): Channel => {
          const values = fleetMedian(timetable, metrics.length, metric, offsets);
          const own = Math.max(
            residualSd(values) || 0,
            noise[metric] / Math.sqrt(timetable.nodes.length * 2),
          );
          return {
            values,
            noise: own,
            leastShift: Math.max(
              FLEET_WANDER * own * autocorrelationFactor(values, own),
              FLEET_SHIFT_SIZE * noise[metric],
            ),
          };
        })
      : [];
    const fleetSteps = hasPeers ? findSteps(fleet) : [];
    const shared = fleet.map((channel) => sharedPart(channel, fleetSteps));
    const alone = raw.map((channels, node) =>
      channels.map((channel) => {
        const { run } = timetable.nodes[node];
        const common = shared.at(channel.metric);
        const values = common
          ? channel.values.map((value, visit) => value - common[run[visit]])
          : channel.values;
        return { ...channel, values, noise: residualSd(values) };
      }),
    );
    const aloneNoise = alone.map((channels) => channels.map((channel) => channel.noise));
    const typical = metrics.map((_, metric) =>
      Math.max(pooled(aloneNoise, metric) || 0, floors[metric]),
    );
    const nodes = alone.map((unscaled, node): NodeFit => {
      const channels = unscaled.map((channel): CpuChannel => {
        const own = Math.max(channel.noise || 0, typical[channel.metric]);
        return {
          ...channel,
          noise: own,
          leastShift: SHIFT_SIZE * Math.max(own, noise[channel.metric]),
        };
      });
      return { visits: timetable.nodes[node], channels, steps: findSteps(channels) };
    });
    return { timetable, metrics, noise, fleet, fleetSteps, nodes };
  };

  // A node's own steps disturb the median of the runs that few others took part in. So fit twice.
  const first = fitAgainst((node, channel) =>
    raw[node][channel].values.map((value) => value - centres[node][channel]),
  );
  if (first.fleet.length === 0) return first;
  return fitAgainst((node, channel) => {
    const { channels, steps } = first.nodes[node];
    const level = plateausOf(channels[channel].values, steps);
    return raw[node][channel].values.map((value, visit) => value - level[visit]);
  });
}

/** The noise: the robust standard deviation of the residuals from a running median. */
function residualSd(values: Float64Array): number {
  const baseline = runningMedian(values, LONGEST_TRANSIENT);
  return robustSd(values.map((value, at) => value - baseline[at]));
}

/** How much autocorrelation inflates the standard error of a mean, if the noise is AR(1). */
function autocorrelationFactor(values: Float64Array, noise: number): number {
  const baseline = runningMedian(values, LONGEST_TRANSIENT);
  const z = values.map((value, at) => clip((value - baseline[at]) / noise, CLIP) || 0);
  const lagged = (lag: number): number =>
    z.reduce((sum, value, at) => sum + (at < lag ? 0 : value * z[at - lag]), 0);
  const correlation = Math.max(lagged(1) / lagged(0) || 0, 0);
  return Math.sqrt((1 + correlation) / (1 - correlation));
}

/** A noise for a metric that is nearly always zero, so that any other value stands out finitely. */
function tiny({ values }: Metric): number {
  return (values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0) || 1) * 1e-12;
}

function plateausOf(values: Float64Array, steps: readonly Step[]): Float64Array {
  const levels = new Float64Array(values.length);
  for (const [piece, from] of [0, ...steps.map(({ at }) => at)].entries()) {
    const to = steps.at(piece)?.at ?? values.length;
    levels.fill(median(values.subarray(from, to)), from, to);
  }
  return levels;
}

/** The median offset at each run; NaN for a run with too few nodes to speak for the fleet. */
function fleetMedian(
  { nodes, runStarts }: Timetable,
  metricCount: number,
  metric: number,
  offsets: (node: number, channel: number) => Float64Array,
): Float64Array {
  const byRun = Array.from(runStarts, (): number[] => []);
  nodes.forEach(({ rows, run }, node) => {
    rows.forEach((_, cpu) => {
      offsets(node, cpu * metricCount + metric).forEach((offset, visit) => {
        if (!Number.isNaN(offset)) byRun[run[visit]].push(offset);
      });
    });
  });
  const quorum = median(byRun.map(({ length }) => length || NaN)) / 3;
  return Float64Array.from(byRun, (values) => (values.length >= quorum ? median(values) : NaN));
}

/** What to subtract from every node at each run. */
function sharedPart({ values, noise }: Channel, steps: readonly Step[]): Float64Array {
  const levels = levelsOf(values, steps);
  const shared = values.map(
    (value, run) => levels[run] + clip(value - levels[run], SHARED_NOISE_LIMIT * noise),
  );
  // A run without a quorum takes the level of the last one that had it.
  let level = levels.find((value) => !Number.isNaN(value)) ?? 0;
  return shared.map((value, run) => (Number.isNaN(value) ? level : ((level = levels[run]), value)));
}
