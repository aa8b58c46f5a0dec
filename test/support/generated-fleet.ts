import { randomLcg, randomNormal } from "d3-random";
import type { History } from "../../kernel-lib/src";

const DAY = 86_400_000;
const CHASSIS = 4;
const UNITS = [
  { name: "temperature", level: 65, sigma: 1.2 },
  { name: "frequency", level: 2.1e9, sigma: 1.5e7 },
  { name: "latency", level: 3e-6, sigma: 4e-8 },
];

export interface FleetShape {
  nodes?: number;
  cpus?: number;
  jobs?: number;
  metrics?: number;
  /** Shifts of 3σ to 6σ on 1 to 4 nodes. */
  nodeShifts?: number;
  /** Shifts of 1.5σ to 3σ on every node. */
  fleetShifts?: number;
}

export interface PlantedShift {
  time: number;
  nodes: string[] | "all";
}

/**
 * A synthetic fleet. Its noise has heavy tails (Student, 3 to 6 degrees of freedom), is shared by
 * chassis and by the room, and in the room persists from job to job. σ is that of their sum. Levels
 * drift with the season, nodes miss jobs, and some are away for long. Each shift is in one metric.
 */
export function generatedFleet(seed: number, shape: FleetShape = {}) {
  const { nodes = 32, cpus = 2, jobs = 200, nodeShifts = 0, fleetShifts = 0 } = shape;
  const uniform = randomLcg(Math.imul(seed, 0x9e3779b1) >>> 0);
  const normal = randomNormal.source(uniform)();
  const between = (low: number, high: number) => low + (high - low) * uniform();
  const pick = (count: number) => Math.floor(uniform() * count);
  const metrics = UNITS.slice(0, shape.metrics ?? 1 + pick(3));
  const freedom = 3 + pick(4);
  const heavy = () => {
    let squares = 0;
    for (let term = 0; term < freedom; term++) squares += normal() ** 2;
    return normal() * Math.sqrt((freedom - 2) / squares);
  };
  const [roomShare, chassisShare, persistence] = [
    between(0.1, 0.3),
    between(0.1, 0.4),
    between(0, 0.5),
  ];

  const slots = Array.from({ length: nodeShifts + fleetShifts }, (_, slot) => slot).sort(
    () => uniform() - 0.5,
  );
  const shifts = slots.map((slot, index) => {
    const isFleet = index < fleetShifts;
    const hit = new Set(Array.from({ length: 1 + pick(4) }, () => pick(nodes)));
    const job = Math.floor(15 + ((jobs - 30) * (slot + between(0.25, 0.75))) / slots.length);
    const size = (uniform() < 0.5 ? -1 : 1) * (isFleet ? between(1.5, 3) : between(3, 6));
    return { job, size, metric: pick(metrics.length), hit: isFleet ? undefined : hit };
  });

  const rooms = metrics.map(() => {
    const [amplitude, phase] = [between(0, 0.5), between(0, 7)];
    let state = 0;
    return Array.from({ length: jobs }, (_, job) => {
      state = persistence * state + Math.sqrt(1 - persistence ** 2) * heavy();
      return Math.sqrt(roomShare) * state + amplitude * Math.sin(phase + job / 30);
    });
  });
  const timeOf = (job: number) => Date.UTC(2024, 0, 1) + 2 * job * DAY;
  const capacity = nodes * cpus * jobs;
  const [time, job] = [new Float64Array(capacity), new Uint32Array(capacity)];
  const columns = metrics.map(() => new Float64Array(capacity));
  const series = [];
  let length = 0;
  let chassis: number[][] = [];
  for (let node = 0; node < nodes; node++) {
    if (node % CHASSIS === 0) chassis = metrics.map(() => Array.from({ length: jobs }, heavy));
    const awayFrom = uniform() < 0.1 ? pick(jobs) : -jobs;
    const attended = rooms[0].flatMap((_, at) =>
      uniform() < 0.05 || (at >= awayFrom && at < awayFrom + 25) ? [] : at,
    );
    const own = shifts.filter(({ hit }) => hit?.has(node) ?? true);
    for (let cpu = 0; cpu < cpus; cpu++) {
      const start = length;
      const offsets = metrics.map(() => 4 * normal());
      for (const at of attended) {
        [time[length], job[length]] = [timeOf(at) + (node % 7) * 60_000, at];
        metrics.forEach(({ level, sigma }, metric) => {
          let z =
            offsets[metric] + rooms[metric][at] + Math.sqrt(chassisShare) * chassis[metric][at];
          z += Math.sqrt(1 - roomShare - chassisShare) * heavy();
          for (const shift of own) if (shift.metric === metric && at >= shift.job) z += shift.size;
          columns[metric][length] = level + sigma * z;
        });
        length++;
      }
      series.push({ cluster: "generated", node: `${node + 1}`, cpu: `${cpu}`, start, end: length });
    }
  }

  const history: History = {
    length,
    clusters: ["generated"],
    series,
    time: time.subarray(0, length),
    job: job.subarray(0, length),
    jobids: Array.from({ length: jobs }, (_, at) => `${1000 + at}`),
    metrics: metrics.map(({ name }, metric) => ({
      name,
      unit: "",
      values: columns[metric].subarray(0, length),
    })),
    changes: [],
    outliers: [],
    synthetic: true,
    warnings: [],
  };
  const planted = shifts.map(({ job, hit }): PlantedShift => ({
    time: timeOf(job),
    nodes: hit ? [...hit].map((node) => `${node + 1}`) : "all",
  }));
  return { history, planted };
}
