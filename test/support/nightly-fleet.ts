import { randomLcg, randomNormal } from "d3-random";
import { historyFromRows, type Alerts } from "../../kernel-lib/src";

export const DAY = 86_400_000;
export const night = (index: number) => Date.UTC(2024, 0, 1 + index);
export const nightOf = (time: Date) => Math.floor((time.getTime() - night(0)) / DAY);
export const nodeName = (node: number) => `n${String(node).padStart(2, "0")}`;

export interface Nightly {
  seed?: number;
  nodes?: number;
  nights?: number;
  cpus?: number;
  metric?: string;
  level?: number;
  /** Standard deviations, as shares of the level: of a run, among nodes, and of a whole night. */
  noise?: number;
  variety?: number;
  room?: number;
  /** The AR(1) coefficient of a series' noise. */
  persistence?: number;
  /** The amplitude of a yearly cycle. */
  season?: number;
  /** A run starts within this many hours of midnight. */
  hours?: number;
  /** Whether a node runs on a night. */
  runs?: (node: number, night: number, random: () => number) => boolean;
  /** Turns a healthy value into what is logged. */
  logged?: (
    value: number,
    node: number,
    night: number,
    cpu: number,
    random: () => number,
  ) => number;
}

/** The rows of a synthetic fleet that is healthy but for what `runs` and `logged` plant. */
export function nightlyRows(shape: Nightly = {}) {
  const { seed = 1, nodes = 16, nights = 60, cpus = 1, metric = "gflops", level = 1000 } = shape;
  const {
    noise = 0.005,
    variety = 0.005,
    room = 0,
    persistence = 0,
    season = 0,
    hours = 0,
  } = shape;
  const random = randomLcg(seed * 7919);
  const normal = randomNormal.source(random)();
  const shared = Array.from(
    { length: nights },
    (_, index) => room * normal() + season * Math.sin((2 * Math.PI * index) / 365 + seed),
  );
  const rows = [];
  for (let node = 0; node < nodes; node++) {
    const levels = Array.from({ length: cpus }, () => variety * normal());
    const wander = levels.map(() => normal());
    for (let index = 0; index < nights; index++) {
      const time = new Date(night(index) + Math.floor(random() * hours * 3600) * 1000);
      const isRun = shape.runs?.(node, index, random) ?? true;
      for (let cpu = 0; cpu < cpus; cpu++) {
        wander[cpu] = persistence * wander[cpu] + Math.sqrt(1 - persistence ** 2) * normal();
        const healthy = level * Math.exp(levels[cpu] + shared[index] + noise * wander[cpu]);
        const value = shape.logged?.(healthy, node, index, cpu, random) ?? healthy;
        if (isRun)
          rows.push({ node: nodeName(node), ...(cpus > 1 && { cpu }), time, [metric]: value });
      }
    }
  }
  return rows;
}

export function nightlyFleet(shape: Nightly = {}, changelog?: object[]) {
  return historyFromRows(nightlyRows(shape), { synthetic: true, changelog });
}

/** Healthy fleets of the kinds that mislead a simple alarm. */
export const HEALTHY: Record<string, Nightly> = {
  "normal noise": { noise: 0.02, variety: 0.02, room: 0.01, hours: 4 },
  seasons: { season: 0.03, room: 0.002 },
  "seasons in degrees": {
    metric: "temperature",
    level: 60,
    noise: 0.02,
    variety: 0.05,
    season: 0.08,
    room: 0.02,
  },
  "AR(1) 0.5": { noise: 0.02, persistence: 0.5 },
  "AR(1) 0.8": { noise: 0.02, persistence: 0.8 },
  "AR(1) 0.8, either way": { metric: "result", noise: 0.04, variety: 0.02, persistence: 0.8 },
  "whole numbers": { metric: "result", level: 20, noise: 0.012, variety: 0.02, logged: Math.round },
  "whole degrees": {
    metric: "temperature",
    level: 60,
    noise: 0.02,
    variety: 0.04,
    logged: Math.round,
  },
  "steps of 100 MHz": {
    metric: "clock",
    level: 2230,
    noise: 0.008,
    variety: 0.01,
    logged: (value) => 100 * Math.round(value / 100),
  },
  "mixed cadences": {
    noise: 0.02,
    hours: 4,
    runs: (node, index) => (index + node) % [1, 1, 2, 7, 30, 1, 3, 1][node % 8] === 0,
  },
  weekdays: { noise: 0.02, runs: (node, index) => node % 2 === 0 || index % 7 < 5 },
  "random times": { noise: 0.02, hours: 24, runs: (_node, _index, random) => random() < 0.4 },
  "two generations": {
    noise: 0.01,
    variety: 0.01,
    logged: (value, node) => value * (node % 5 < 2 ? 1.3 : 1),
  },
  "noisy nodes": {
    logged: (value, node, _index, _cpu, random) =>
      value * (1 + (node % 8 === 0 ? 0.05 : 0.01) * (random() + random() + random() - 1.5)),
  },
  "runs that fail by accident": {
    logged: (value, _node, _index, _cpu, random) => (random() < 0.03 ? 0 : value),
  },
};

/** A fleet's `logged`, from the factor by which each run is off. */
export const times =
  (factor: (node: number, night: number, random: () => number) => number): Nightly["logged"] =>
  (value, node, index, _cpu, random) =>
    value * factor(node, index, random);

/** The nodes that have an open fault at the end of a night, by the events alone. */
export function flaggedOn({ events }: Alerts, index: number) {
  const open = new Map<string, Set<string>>();
  for (const { alert, type, nodes, severity, time } of events) {
    if (severity !== "fault" || nightOf(time) > index) continue;
    const own = open.get(alert) ?? new Set();
    open.set(alert, own);
    for (const node of nodes) own[type === "resolved" ? "delete" : "add"](node);
  }
  return [...new Set([...open.values()].flatMap((nodes) => [...nodes]))].sort();
}

/** The events as `opened 31 n03`, with a count in place of more than two nodes. */
export const story = ({ events }: Alerts) =>
  events.map(
    ({ type, time, nodes }) =>
      `${type} ${nightOf(time)} ${nodes.length > 2 ? nodes.length : nodes}`,
  );
