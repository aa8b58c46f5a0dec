import { randomLcg } from "d3-random";
import { FleetlensError } from "../support/error";
import { rejectUnknownOptions } from "../support/names";
import { badOption } from "../table/options";
import type { Topology } from "../topology/topology";
import { hotSpot } from "./hot-spot";
import type { CounterSource, Sample } from "./source";

export interface SimulatedOptions {
  /** The same seed gives the same counters. Default: 1. */
  readonly seed?: number;
}

export interface SimulatedSource extends CounterSource {
  /** The first samples of the simulation, for `toFrames`. */
  samples(count: number): Sample[];
}

const QUIET_PACKETS = 20_000;
const HOT_PACKETS = 400_000;
const CONGESTED_HEAT = 0.4;

/** Synthetic counters of a job whose hot spot wanders. Each reading is one step on. */
export function simulated(topology: Topology, options: SimulatedOptions = {}): SimulatedSource {
  rejectUnknownOptions(options, ["seed"]);
  const { seed = 1 } = options;
  if (!Number.isSafeInteger(seed)) throw badOption("seed", seed, "a whole number");
  if (topology.nodes.length === 0) throw new FleetlensError("The topology has no node.");
  const live = simulate(topology, seed);
  return {
    name: "a simulated job",
    read: () => Promise.resolve(live.next().value),
    samples(count) {
      if (!Number.isInteger(count) || count < 0) throw badOption("count", count, "a whole number");
      const fresh = simulate(topology, seed);
      return Array.from({ length: count }, (_, step) => ({
        ...fresh.next().value,
        label: `step ${step + 1}`,
      }));
    },
  };
}

function* simulate(topology: Topology, seed: number): Generator<Sample, never> {
  // Neighbouring seeds would start this generator with almost the same number.
  const random = randomLcg(Math.abs(Math.sin(seed + 0.5)));
  const spot = hotSpot(topology, random);
  const warmth = new Float32Array(topology.nodes.length);
  for (let step = 0; ; step++) {
    const heat = spot.next().value;
    // The job swings between computing and exchanging.
    const activity = 1 + 0.15 * Math.sin(step / 4);
    const counters = {
      ...linkCounters(topology, heat, activity, random),
      ...nodeCounters(topology, heat, warmth, random),
    };
    yield { counters, synthetic: true };
  }
}

function linkCounters(
  { links: { from, to, length } }: Topology,
  heat: Float32Array,
  activity: number,
  random: () => number,
): Sample["counters"] {
  const [packets, bytes, stalls, errors] = [0, 1, 2, 3].map(() => new Float32Array(length));
  for (let link = 0; link < length; link++) {
    const load = 0.6 * heat[from[link]] + 0.4 * heat[to[link]];
    const chance = random();
    const excess = Math.max(0, load - CONGESTED_HEAT);
    const traffic = (QUIET_PACKETS + HOT_PACKETS * load) * activity;
    packets[link] = Math.round(traffic * (0.9 + 0.2 * chance));
    bytes[link] = packets[link] * Math.round(1024 + 3072 * load);
    stalls[link] = Math.round(packets[link] * excess * excess);
    errors[link] = Number(chance < excess / 5);
  }
  return {
    packets: { unit: "packets/s", links: packets },
    bytes: { unit: "bytes/s", links: bytes },
    stalls: { unit: "ticks/s", links: stalls },
    errors: { unit: "errors/s", links: errors },
  };
}

/** Nodes that wait for the network compute less, and warm up with a lag, which `warmth` keeps. */
function nodeCounters(
  { nodes }: Topology,
  heat: Float32Array,
  warmth: Float32Array,
  random: () => number,
): Sample["counters"] {
  const [flops, temperature] = [0, 1].map(() => new Float32Array(nodes.length));
  for (let node = 0; node < nodes.length; node++) {
    warmth[node] += (heat[node] - warmth[node]) / 8;
    const speed = Math.round(900 * (1 - 0.6 * heat[node]) + 30 * random());
    flops[node] = nodes[node].kind === "host" ? speed : NaN;
    temperature[node] = Math.round(4 * (52 + 24 * warmth[node] + random())) / 4;
  }
  return {
    flops: { unit: "Gflop/s", nodes: flops },
    temperature: { unit: "°C", nodes: temperature },
  };
}
