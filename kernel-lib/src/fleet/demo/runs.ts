import { randomInt, randomNormal } from "d3-random";
import { DAYS, NODES_PER_CHASSIS, type Cluster } from "./fleet";

/** Uniform on [0, 1). */
export type Random = () => number;

/** One job, which benchmarks the nodes of a cluster. */
export interface Run {
  /** Days since the first, with the time of day as the fraction. */
  readonly day: number;
  /** How much warmer than usual the air of each chassis is, in °C. The room's share is in it. */
  readonly air: readonly number[];
  /** The chassis that lost a power supply during this job. */
  readonly powerDrop?: number;
}

const DAYS_BETWEEN_RUNS = 2;
const SHARE_NOT_RUN = 0.08;
/** The whole site is closed, so that the history has a gap. */
const SHUTDOWN = { from: 204, until: 222 };
/** A drop needs a reference to stand out from. */
const RUNS_BEFORE_DROPS = 20;
const ROOM_SD = 0.45;
const CHASSIS_SD = 0.65;

export const chassisOf = (node: number): number => Math.floor((node - 1) / NODES_PER_CHASSIS);

/** The room's departure from its usual temperature, by day. Every cluster is in that room. */
export function roomByDay(random: Random): number[] {
  return Array.from({ length: DAYS + 1 }, randomNormal.source(random)(0, ROOM_SD));
}

export function planRuns(cluster: Cluster, room: readonly number[], random: Random): Run[] {
  const chassisCount = chassisOf(cluster.nodes) + 1;
  const chassisNoise = randomNormal.source(random)(0, CHASSIS_SD);
  const runs: Run[] = [];
  for (let day = 0; day <= DAYS; day += DAYS_BETWEEN_RUNS) {
    const isClosed = day >= SHUTDOWN.from && day < SHUTDOWN.until;
    if (isClosed || (random() < SHARE_NOT_RUN && day < DAYS)) continue;
    runs.push({
      day: day + (1 + 4 * random()) / 24,
      air: Array.from({ length: chassisCount }, () => room[day] + chassisNoise()),
    });
  }

  const anyRun = randomInt.source(random)(RUNS_BEFORE_DROPS, runs.length - RUNS_BEFORE_DROPS);
  const anyChassis = randomInt.source(random)(chassisCount);
  for (let drop = 0; drop < cluster.powerDrops; drop++) {
    const index = anyRun();
    runs[index] = { ...runs[index], powerDrop: anyChassis() };
  }
  return runs;
}
