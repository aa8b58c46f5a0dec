import { cross, range } from "d3-array";
import { randomLcg, randomNormal } from "d3-random";
import { checkOptions, wholeFrom } from "../../core/options";
import { DAY } from "../../core/time/zones";
import { LARGEST_SEED, type DemoOptions } from "../../fleet/demo/demo-history";
import { historyFromRows } from "../../fleet/history/from-rows";
import type { History } from "../../fleet/history/history";
import type { Frame } from "../../network/counters/frame";
import { toFrames } from "../../network/counters/frame-builder";
import type { PortCounters } from "../../network/counters/port-counters";
import type { Routes } from "../../network/routes/routes";
import type { Topology } from "../../network/topology/topology";
import type { ScheduledJob } from "../job/diagnosis";
import { cabling, FAULTS, HOSTS, JOBS, MINUTE, routing, START } from "./site";
import { readingAfter, simulateTraffic } from "./traffic";

/** All that a site can know about a slow job. */
export interface DemoFabric {
  readonly topology: Topology;
  /** The cabling before the faults. */
  readonly before: Topology;
  readonly routes: Routes;
  /** The ports' totals, as the jobs started and as they ended. */
  readonly counters: readonly PortCounters[];
  /** The traffic in between, a minute at a time. */
  readonly frames: readonly Frame[];
  /** The first is the slow one. */
  readonly jobs: readonly ScheduledJob[];
  /** A nightly benchmark of each node. */
  readonly history: History;
}

const NIGHTS = 60;
const SLOW_NIGHTS = 6;
const SLOWDOWN = 0.12;

/**
 * A synthetic cluster of 64 nodes in a fat tree, with five jobs, a slow node and some sick cables.
 *
 * @example
 * const { topology, before, counters } = demoFabric();
 * const health = fabricHealth(topology, { before, counters });
 */
export function demoFabric(options: DemoOptions = {}): DemoFabric {
  checkOptions(options, { seed: wholeFrom(0, LARGEST_SEED) });
  const random = randomLcg(options.seed ?? 1);
  const topology = cabling(true);
  const routes = routing(topology);
  const minutes = simulateTraffic(topology, routes, random);
  const samples = minutes.map(({ bytes, stalls }, minute) => ({
    time: START + (minute + 1) * MINUTE,
    counters: {
      bytes: { unit: "bytes/s", links: bytes },
      stalls: { unit: "ticks/s", links: stalls },
    },
    synthetic: true,
  }));
  return {
    topology,
    before: cabling(false),
    routes,
    counters: [readingAfter(topology, []), readingAfter(topology, minutes)],
    frames: toFrames(topology, samples),
    jobs: JOBS.map(({ id, name, nodes, state, start, end }) => ({
      id,
      name,
      nodes,
      state,
      start,
      end,
      synthetic: true,
    })),
    history: benchmarks(random),
  };
}

function benchmarks(random: () => number): History {
  const noise = randomNormal.source(random)(1, 0.004);
  const lastNight = START - 7 * 60 * MINUTE;
  const rows = cross(HOSTS, range(NIGHTS), (node, nightsAgo) => {
    const isSlow = node === FAULTS.slowNode && nightsAgo < SLOW_NIGHTS;
    const performance = 2400 * noise() * (isSlow ? 1 - SLOWDOWN : 1);
    return { cluster: "synthetic", node, time: new Date(lastNight - nightsAgo * DAY), performance };
  });
  return { ...historyFromRows(rows, { units: { performance: "Gflop/s" } }), synthetic: true };
}
