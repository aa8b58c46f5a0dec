import { range } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Metric } from "../history/history";
import { withoutDrift, type Course } from "./drift";
import { fleetChannels, hasPeers, sharedPart, type Offsets } from "./fleet-median";
import { fitLanes, typicalOf, type LaneFit } from "./lanes";
import { residualSd } from "./noise";
import type { Reading, Readings } from "./readings";
import { findSteps, type Step } from "./steps";
import { FEWEST_RUNS, SHIFT_SIZE } from "./thresholds";
import type { NodeVisits, Timetable } from "./timetable";
import { wavesOf } from "./waves";

/** One metric over time: of a CPU by visit, or of the fleet by run. */
export interface Channel {
  readonly values: Float64Array;
  readonly noise: number;
  /** The least size of a shift, in the unit of the values. */
  readonly leastShift: number;
}

/** One metric of one CPU. Its `values` are less what the whole fleet did. */
export interface CpuChannel extends Channel, Reading {}

export interface NodeFit extends Course {
  readonly visits: NodeVisits;
  readonly channels: readonly CpuChannel[];
}

/** A cluster as the sum of what its nodes did together and what each did alone. */
export interface Fit {
  readonly timetable: Timetable;
  readonly metrics: readonly Metric[];
  readonly lanes: readonly LaneFit[];
  /** By lane: the fleet's median at each run. All NaN for a lane of too few nodes. */
  readonly fleet: Course & { readonly channels: readonly Channel[] };
  readonly nodes: readonly NodeFit[];
}

/** Separates the fleet's part from each node's by medians, as Tukey's median polish does. */
export function fitCluster(
  timetable: Timetable,
  metrics: readonly Metric[],
  all: Readings,
  sdFloor: number,
): Fit {
  const { byNode } = all;
  const ownNoise = byNode.map((readings) => readings.map(({ searched }) => residualSd(searched)));
  const lanes = fitLanes(all, ownNoise, sdFloor);

  const fitNode = (
    node: number,
    alone: readonly Float64Array[],
    noises: readonly number[],
    typical: readonly number[],
  ): NodeFit => {
    const channels = byNode[node].map((reading, channel): CpuChannel => {
      const lane = lanes[reading.lane];
      const values = alone[channel];
      // A handful of values cannot tell their own noise from a change.
      const own = values.length < FEWEST_RUNS ? 0 : noises[channel] || 0;
      const noise = Math.max(own, typical[reading.lane]);
      const leastShift = Math.max(SHIFT_SIZE * Math.max(noise, lane.noise), lane.leastShift);
      return { ...reading, values, noise, leastShift };
    });
    return { visits: timetable.nodes[node], channels, ...courseOf(channels) };
  };
  const fitApart = (node: number): NodeFit =>
    fitNode(
      node,
      byNode[node].map(({ searched }) => searched),
      ownNoise[node],
      lanes.map(({ noise }) => noise),
    );
  const fitAgainst = (offsets: Offsets): Fit => {
    const channels = fleetChannels(timetable, lanes, offsets);
    const fleet = { channels, ...courseOf(channels) };
    const shared = channels.map((channel, lane) => sharedPart(channel, fleet, lane));
    const alone = byNode.map((readings, node) => {
      const { run } = timetable.nodes[node];
      return readings.map(({ searched, lane }) =>
        searched.map((value, at) => value - shared[lane][run[at]]),
      );
    });
    const noises = alone.map((values) => values.map(residualSd));
    const typical: number[] = [];
    for (const pool of new Set(lanes.map((lane) => lane.pool))) {
      const noise = typicalOf(
        pool.map((lane) => lanes[lane]),
        noises,
      );
      for (const lane of pool) typical[lane] = Math.max(noise, lanes[lane].floor);
    }
    const nodes = alone.map((values, node) => fitNode(node, values, noises[node], typical));
    return { timetable, metrics, lanes, fleet, nodes };
  };
  const offsetsOf = (
    node: number,
    channel: number,
    values: Float64Array,
    steps: readonly Step[],
  ): Float64Array => {
    const level = plateausOf(values, steps);
    return byNode[node][channel].searched.map((value, visit) => value - level[visit]);
  };

  const everyNode = range(byNode.length);
  if (!lanes.some(hasPeers)) {
    const fleet = { channels: [], steps: [], drifting: [] };
    return { timetable, metrics, lanes, fleet, nodes: everyNode.map(fitApart) };
  }
  const waves = wavesOf(everyNode, fitApart, metrics.length);
  const first = fitAgainst((node, channel) =>
    offsetsOf(
      node,
      channel,
      byNode[node][channel].searched,
      waves.get(timetable.nodes[node]) ?? [],
    ),
  );
  // A node's own steps disturb the median of the runs that few others took part in. So fit twice.
  return fitAgainst((node, channel) => {
    const { channels, steps } = first.nodes[node];
    return offsetsOf(node, channel, channels[channel].values, steps);
  });
}

const courseOf = (channels: readonly Channel[]): Course =>
  withoutDrift(channels, findSteps(channels));

function plateausOf(values: Float64Array, steps: readonly Step[]): Float64Array {
  const levels = new Float64Array(values.length);
  for (const [piece, from] of [0, ...steps.map(({ at }) => at)].entries()) {
    const to = steps.at(piece)?.at ?? values.length;
    levels.fill(median(values.subarray(from, to)), from, to);
  }
  return levels;
}
