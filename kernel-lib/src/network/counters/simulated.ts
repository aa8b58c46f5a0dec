import { randomLcg } from "d3-random";
import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { aNumber, checkOptions, checkValues, required, wholeFrom } from "../../core/options";
import { aTopology, type Topology } from "../topology/topology";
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
  checkArgument("simulated", topology, aTopology);
  checkOptions(options, { seed: aNumber("a whole number", Number.isSafeInteger) });
  const { seed = 1 } = options;
  if (topology.nodes.length === 0) throw new FleetlensError("The topology has no node.");
  const live = simulate(topology, seed);
  return {
    name: "a simulated job",
    read: () => Promise.resolve(live.next().value),
    samples(count) {
      checkValues({ count }, { count: required(wholeFrom(0)) });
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

const FRAMES_PER_MOVE = 5;
const UNREACHED = -1;

/**
 * Endless heat maps, from 0 to 1 for each node, of a spot that travels from one random host to the
 * next. Distances are hops, so any topology will do. The array is reused.
 */
function* hotSpot(topology: Topology, random: () => number): Generator<Float32Array, never> {
  const { nodes } = topology;
  const all = nodes.map((_, node) => node);
  const hosts = all.filter((node) => nodes[node].kind === "host");
  const stops = hosts.length > 0 ? hosts : all;
  const anyStop = (): number => stops[Math.floor(random() * stops.length)];

  let centre = anyStop();
  const farthest = hopsFrom(topology, centre).reduce((a, b) => Math.max(a, b), 0);
  const radius = Math.max(1.2, farthest / 5);
  const heatAround = (node: number): Float32Array =>
    Float32Array.from(hopsFrom(topology, node), (hops) =>
      hops === UNREACHED ? 0 : Math.exp(-((hops / radius) ** 2)),
    );

  const heat = new Float32Array(nodes.length);
  let before = heatAround(centre);
  for (;;) {
    for (const next of route(topology, centre, anyStop(), Math.ceil(radius / 3))) {
      const after = heatAround((centre = next));
      for (let frame = 0; frame < FRAMES_PER_MOVE; frame++) {
        for (let node = 0; node < heat.length; node++) {
          heat[node] = before[node] + ((after[node] - before[node]) * frame) / FRAMES_PER_MOVE;
        }
        yield heat;
      }
      before = after;
    }
  }
}

/** Every `stride`th node of a shortest way, and its end. With no way there, just the end. */
function route(topology: Topology, start: number, end: number, stride: number): number[] {
  const { starts, to } = topology.links;
  const hops = hopsFrom(topology, end);
  const way: number[] = [];
  for (let node = start; hops[node] > 1;) {
    let link = starts[node];
    while (hops[to[link]] !== hops[node] - 1) link++;
    node = to[link];
    if (hops[node] % stride === 0) way.push(node);
  }
  return [...way, end];
}

function hopsFrom({ nodes, links }: Topology, start: number): Int32Array {
  const hops = new Int32Array(nodes.length).fill(UNREACHED);
  const queue = [start];
  hops[start] = 0;
  for (const node of queue) {
    for (let link = links.starts[node]; link < links.starts[node + 1]; link++) {
      const next = links.to[link];
      if (hops[next] !== UNREACHED) continue;
      hops[next] = hops[node] + 1;
      queue.push(next);
    }
  }
  return hops;
}
