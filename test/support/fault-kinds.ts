import { range } from "d3-array";
import { randomLcg, randomNormal } from "d3-random";
import { findIncidents, historyFromRows, type Findings } from "../../kernel-lib/src";
import { day } from "./small-fleet";

export interface Nightly {
  nodes: number;
  runs: number;
  cpus?: number;
  /** The value of `perf`, given a draw of standard normal noise. */
  value(node: number, run: number, noise: number, cpu: number): number | null;
  /** The correlation of each series' noise from one run to the next. */
  persistence?: number;
  seed?: number;
}

/** Synthetic: nodes n0, n1… with one run a night. */
export function nightlyRows({ nodes, runs, cpus = 1, value, persistence = 0, seed = 1 }: Nightly) {
  const normal = randomNormal.source(randomLcg(Math.imul(seed, 0x85ebca6b) >>> 0))();
  return range(nodes * cpus).flatMap((series) => {
    const [node, cpu] = [Math.floor(series / cpus), series % cpus];
    let noise = normal();
    return range(runs).map((run) => {
      noise = persistence * noise + Math.sqrt(1 - persistence ** 2) * normal();
      return {
        node: `n${node}`,
        cpu,
        time: new Date(day(run)),
        perf: value(node, run, noise, cpu),
      };
    });
  });
}

export const findIn = (fleet: Nightly) => findIncidents(historyFromRows(nightlyRows(fleet)));

export const runOf = (time: Date) => Math.round((+time - day(0)) / (day(1) - day(0)));
export const names = (nodes: number[]) => nodes.map((node) => `n${node}`).join();

/** Each finding in a few words, such as `shift 20 n1,n2`, `noise n3` or `group n4,n5,n6`. */
export function outlineOf({ incidents, groups, oddOnes }: Findings): string[] {
  const lines = [
    ...incidents.map(({ kind, pattern, time, nodes }) =>
      // A gradual change has no exact date.
      pattern === "drift" || pattern === "noise"
        ? `${pattern} ${nodes}`
        : `${pattern === "level" ? kind : pattern} ${runOf(time)} ${nodes}`,
    ),
    // Each socket of a node has an entry of its own.
    ...new Set(groups.map(({ nodes }) => `group ${nodes}`)),
    ...new Set(oddOnes.filter(({ inGroup }) => !inGroup).map(({ node }) => `odd ${node}`)),
  ];
  return lines.sort();
}

interface Trial extends Partial<Nightly> {
  runs: number;
  /** What a node's level is multiplied by, and its noise besides. */
  factor?(node: number, run: number, cpu: number): number;
  noise?(node: number, run: number): number;
  /** The outline that is right, and what may be found besides. */
  right: string[];
  allowed?: string[];
}

interface Draw {
  nodes: number;
  all: string;
  /** The noise, as a share of the level. */
  sd: number;
  between(low: number, high: number): number;
  whole(low: number, high: number): number;
  oneOf<Item>(items: Item[]): Item;
}

/** Kinds of history, each with its sizes, dates and shares drawn at random. */
export const FAULT_KINDS: Record<string, (draw: Draw) => Trial> = {
  healthy: ({ whole }) => ({ runs: whole(1, 100), right: [] }),
  "persistent noise": ({ between }) => ({ runs: 200, persistence: between(0.3, 0.8), right: [] }),
  "a drop in a short history": ({ whole, between }) => {
    const runs = whole(6, 60);
    const [at, left] = [runs - whole(2, Math.min(runs - 2, 20)), between(0.4, 0.8)];
    return {
      runs,
      factor: (node, run) => (node === 3 && run >= at ? left : 1),
      right: [`shift ${at} n3`],
    };
  },
  "failed runs, then a drop": ({ whole, oneOf }) => {
    const [first, count, logged] = [whole(0, 20), whole(1, 15), oneOf([0, -1])];
    const at = first + count + whole(3, 30);
    return {
      runs: at + whole(2, 20),
      factor: (node, run) =>
        node !== 3 ? 1 : run >= at ? 0.8 : run >= first && run < first + count ? logged : 1,
      right: [`failed ${first} n3`, `shift ${at} n3`],
    };
  },
  "a rolling upgrade": ({ nodes, whole, between, oneOf }) => {
    const dates = [whole(5, 30)];
    for (let more = whole(1, 3); more > 0; more--) dates.push(dates.at(-1)! + whole(1, 20));
    const bounds = dates.map(() => whole(1, nodes - 1)).sort((a, b) => a - b);
    if (between(0, 1) < 0.8) bounds[bounds.length - 1] = nodes;
    const waves = dates.map((_, wave) => range(bounds[wave - 1] ?? 0, bounds[wave]));
    const left = oneOf([0.5, 0.7, 0.85, 1.2]);
    return {
      runs: dates.at(-1)! + whole(2, 40),
      factor: (node, run) =>
        run >= dates[waves.findIndex((wave) => wave.includes(node))] ? left : 1,
      right: waves.flatMap((wave, at) => (wave.length ? `shift ${dates[at]} ${names(wave)}` : [])),
    };
  },
  "an upgrade that slows one socket": ({ all, whole, between }) => {
    const [at, left] = [whole(5, 50), between(0.7, 0.9)];
    return {
      runs: 60,
      cpus: 2,
      factor: (_, run, cpu) => (cpu === 1 && run >= at ? left : 1),
      right: [`shift ${at} ${all}`],
    };
  },
  "whole numbers": ({ between, whole, oneOf }) => {
    const [sd, step, level, apart] = [
      between(0.1, 0.8),
      oneOf([1, 1, 0.5, 25]),
      between(50, 70),
      oneOf([0, 0.3]),
    ];
    return {
      runs: whole(20, 200),
      value: (node, _, noise) => step * Math.round(level + apart * (node % 5) + sd * noise),
      right: [],
    };
  },
  seasons: ({ all, between, whole }) => {
    const [size, phase] = [between(0.01, 0.06), between(0, 7)];
    return {
      runs: whole(200, 730),
      factor: (_, run) => 1 + size * Math.sin(phase + (2 * Math.PI * run) / 365),
      right: [],
      allowed: [`drift ${all}`],
    };
  },
  "a drop amid seasons": ({ all, between, whole }) => {
    const [size, phase, at] = [between(0.01, 0.04), between(0, 7), whole(30, 330)];
    return {
      runs: 365,
      factor: (_, run) => (run >= at ? 0.88 : 1) * (1 + size * Math.sin(phase + run / 58)),
      right: [`shift ${at} ${all}`],
      allowed: [`drift ${all}`],
    };
  },
  "a node that drifts": ({ between, whole }) => {
    const [at, loss] = [whole(20, 80), between(0.08, 0.2)];
    return {
      runs: 200,
      factor: (node, run) => (node === 3 && run > at ? 1 - (loss * (run - at)) / (200 - at) : 1),
      right: ["drift n3"],
    };
  },
  "growing noise": ({ between, whole }) => {
    const [at, times] = [whole(40, 200), between(4, 10)];
    return {
      runs: at + whole(30, 200),
      noise: (node, run) => (node === 3 && run >= at ? times : 1),
      right: ["noise n3"],
    };
  },
  "a change of unit, then a drop": ({ all, whole, oneOf }) => {
    const [at, factor] = [whole(5, 60), oneOf([1e-3, 1e3, 1 / 1024, 1e-6, 1e9, 60, 1 / 8])];
    const drop = at + whole(3, 30);
    return {
      runs: drop + whole(2, 30),
      factor: (node, run) => (run >= at ? factor : 1) * (node === 3 && run >= drop ? 0.8 : 1),
      right: [`shift ${drop} n3`, `unit ${at} ${all}`],
    };
  },
  "a slow or a fast rack": ({ nodes, whole, oneOf }) => {
    const [size, factor] = [
      whole(3, Math.max(3, Math.floor(nodes / 4))),
      oneOf([0.5, 0.7, 1.3, 2]),
    ];
    const rest = nodes - size < 2 * size ? [`group ${names(range(size, nodes))}`] : [];
    return {
      runs: oneOf([1, 3, 60]),
      factor: (node) => (node < size ? factor : 1),
      right: [`group ${names(range(size))}`, ...rest],
    };
  },
  "two generations and a slow node": ({ nodes, between, oneOf }) => {
    const [half, factor] = [nodes >> 1, between(1.25, 3)];
    return {
      runs: oneOf([1, 60]),
      factor: (node) => (node === 3 ? 0.8 : node >= half ? factor : 1),
      right: [
        `group ${names(range(half).filter((node) => node !== 3))}`,
        `group ${names(range(half, nodes))}`,
        "odd n3",
      ],
    };
  },
};

/** Draws a fleet of one kind, and tells what is right and what was found. */
export function tryKind(kind: string, seed: number) {
  const uniform = randomLcg(Math.imul(seed, 0x9e3779b1) >>> 0);
  const between = (low: number, high: number) => low + (high - low) * uniform();
  const whole = (low: number, high: number) => Math.floor(between(low, high + 1));
  const oneOf = <Item>(items: Item[]) => items[whole(0, items.length - 1)];
  const [nodes, cpus, sd] = [oneOf([8, 12, 16, 32, 64]), oneOf([1, 2]), between(0.002, 0.012)];
  const [level, apart] = [10 ** between(-3, 6), between(0, 0.01)];
  const own = range(nodes).map(() => level * (1 + apart * between(-1.5, 1.5)));
  const trial = FAULT_KINDS[kind]({ nodes, all: names(range(nodes)), sd, between, whole, oneOf });
  const { factor = () => 1, noise = () => 1, allowed = [] } = trial;
  const value: Nightly["value"] = (node, run, draw, cpu) =>
    own[node] * (1 + 0.05 * cpu) * factor(node, run, cpu) * (1 + sd * noise(node, run) * draw);
  const fleet = { nodes, cpus, seed, value, ...trial };
  const found = outlineOf(findIn(fleet)).filter((line) => !allowed.includes(line));
  return { fleet, sd, found, right: trial.right.sort() };
}
