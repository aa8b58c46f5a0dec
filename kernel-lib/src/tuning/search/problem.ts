import { randomLcg } from "d3-random";
import { seededDraw } from "../traffic/random";
import type { Job } from "../traffic/traffic";
import { machineOf, type Machine } from "./machine";
import type { SearchOptions } from "./options";
import { partnersOf, type Partners } from "./partners";
import type { Random, Steps } from "./steps";

/** What every stage of a search works from. */
export interface Problem {
  readonly job: Job;
  readonly machine: Machine;
  readonly partners: Partners;
  readonly random: Random;
  readonly effort: number;
  /** How much annealing to do, in array entries visited. */
  readonly work: number;
}

// Small jobs get all the moves that still help. Larger ones get a few seconds, until that would
// leave too few moves for each rank.
const MOST_WORK_PER_RANK = 400_000;
const LEAST_WORK_PER_RANK = 40_000;
const USUAL_WORK = 600_000_000;

export function* problemOf(job: Job, { seed, effort = 1 }: SearchOptions): Steps<Problem> {
  const { ranks } = job.traffic;
  const random = randomLcg(seededDraw(seed)(2 ** 32) / 2 ** 32);
  const machine = yield* machineOf(job);
  const perRank = Math.min(Math.max(USUAL_WORK / ranks, LEAST_WORK_PER_RANK), MOST_WORK_PER_RANK);
  const partners = partnersOf(job.traffic);
  return { job, machine, partners, random, effort, work: effort * perRank * ranks };
}
