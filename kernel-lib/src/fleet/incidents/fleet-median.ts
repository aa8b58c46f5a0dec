import { extent } from "d3-array";
import { median } from "../../core/stats/quantile";
import { FEWEST_PEERS } from "../account/peer-groups";
import type { Course } from "./drift";
import type { Channel } from "./fit";
import type { LaneFit } from "./lanes";
import { autocorrelationFactor, residualSd } from "./noise";
import type { Lane } from "./readings";
import { clip, runningMedian } from "./robust";
import { levelsOf } from "./steps";
import { FLEET_SHIFT_SIZE, FLEET_WANDER, LONGEST_TRANSIENT, SHIFT_SIZE } from "./thresholds";
import type { Timetable } from "./timetable";

/** A CPU's values less its own level, by the indexes of its node and channel. */
export type Offsets = (node: number, channel: number) => Float64Array;

/** The fleet's median follows a run's shared noise up to this size. Beyond, it is an incident. */
const SHARED_NOISE_LIMIT = 3;

/** From this gap, a median midway between two lanes would leave a shift in every node. */
const PARTED = 2 * SHIFT_SIZE;

export const hasPeers = ({ members }: Lane): boolean =>
  new Set(members.map(({ node }) => node)).size >= FEWEST_PEERS;

/**
 * By lane, the fleet's median at each run; all NaN for a lane of too few nodes. The lanes of a pool
 * share one median, unless they part ways, as when an upgrade slows one benchmark.
 */
export function fleetChannels(
  timetable: Timetable,
  lanes: readonly LaneFit[],
  offsets: Offsets,
): Channel[] {
  const channels: Channel[] = [];
  for (const pool of new Set(lanes.map(({ pool }) => pool))) {
    const byLane = pool.map((lane) =>
      offsetsByRun(timetable, hasPeers(lanes[lane]) ? lanes[lane].members : [], offsets),
    );
    const own = byLane.map(mediansOf);
    const { noise } = lanes[pool[0]];
    const isOne =
      pool.length > 1 && own.every((medians) => gapBetween(own[0], medians) < PARTED * noise);
    const together = (run: number): number[] =>
      ([] as number[]).concat(...byLane.map((byRun) => byRun[run]));
    const shared = isOne
      ? mediansOf(Array.from(timetable.runStarts, (_, run) => together(run)))
      : undefined;
    pool.forEach((lane, index) => (channels[lane] = channelOf(shared ?? own[index], lanes[lane])));
  }
  return channels;
}

/** By how much the difference between two lanes' medians changes. NaN if they share no run. */
function gapBetween(first: Float64Array, second: Float64Array): number {
  const differences = first.map((value, run) => value - second[run]);
  const [low = NaN, high = NaN] = extent(runningMedian(differences, LONGEST_TRANSIENT / 2));
  return high - low;
}

function channelOf(values: Float64Array, lane: LaneFit): Channel {
  const noise = Math.max(residualSd(values) || 0, lane.noise / Math.sqrt(lane.members.length * 2));
  const leastShift = Math.max(
    FLEET_WANDER * noise * autocorrelationFactor(values, noise),
    FLEET_SHIFT_SIZE * lane.noise,
    lane.leastShift,
  );
  return { values, noise, leastShift };
}

function offsetsByRun(
  { nodes, runStarts }: Timetable,
  members: Lane["members"],
  offsets: Offsets,
): number[][] {
  const byRun = Array.from(runStarts, (): number[] => []);
  for (const { node, channel } of members) {
    const { run } = nodes[node];
    offsets(node, channel).forEach((offset, visit) => {
      if (!Number.isNaN(offset)) byRun[run[visit]].push(offset);
    });
  }
  return byRun;
}

/** NaN for a run with too few nodes to speak for the fleet. */
function mediansOf(byRun: readonly (readonly number[])[]): Float64Array {
  const quorum = median(byRun.map(({ length }) => length || NaN)) / 3;
  return Float64Array.from(byRun, (values) => (values.length >= quorum ? median(values) : NaN));
}

/** What to subtract from every node at each run. */
export function sharedPart(
  { values, noise }: Channel,
  { steps, drifting }: Course,
  lane: number,
): Float64Array {
  const levels = levelsOf(values, steps);
  const lag = 2 * (drifting[lane]?.lag ?? 0);
  const shared = values.map(
    (value, run) => levels[run] + clip(value - levels[run], SHARED_NOISE_LIMIT * noise + lag),
  );
  // A run without a quorum takes the level of the last one that had it.
  let level = levels.find((value) => !Number.isNaN(value)) ?? 0;
  return shared.map((value, run) => (Number.isNaN(value) ? level : ((level = levels[run]), value)));
}
