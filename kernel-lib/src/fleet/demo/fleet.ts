/** What happens to some nodes from day `from` up to, not including, day `until`. */
export interface Fault {
  /** Default: every node of the cluster. */
  readonly nodes?: readonly number[];
  /** Default: both CPUs. */
  readonly cpu?: number;
  readonly from: number;
  readonly until?: number;
  /** Added to the temperature, in °C. */
  readonly heat?: number;
  /** Added again each day, in °C. */
  readonly heatPerDay?: number;
  /** The share of its usual clock that the CPU's power budget allows. */
  readonly clock?: number;
  /** The nodes run no job. */
  readonly absent?: true;
  /** The changelog's entries for the first day and the last. Without them, nobody noticed. */
  readonly log?: { readonly type: string; readonly begins: string; readonly ends?: string };
}

export interface Cluster {
  readonly name: string;
  readonly nodes: number;
  /** Under load, in GHz. */
  readonly frequency: number;
  /** Under load, in °C. */
  readonly temperature: number;
  /** Of a whole CPU, in double precision. */
  readonly flopsPerCycle: number;
  /** How many runs lose power on one chassis. The outlier log has them all. */
  readonly powerDrops: number;
  readonly faults: readonly Fault[];
}

export const FIRST_DAY: number = Date.UTC(2024, 0, 8);
export const DAYS = 456;
export const CPUS_PER_NODE = 2;
export const NODES_PER_CHASSIS = 4;

function cooling(nodes: number[], from: number, until: number, heat: number): Fault {
  const log = { type: "cooling", begins: "chassis fan failed", ends: "chassis fan replaced" };
  return { nodes, from, until, heat, log };
}

function biosUpgrade(from: number, clock: number): Fault {
  return { from, clock, log: { type: "firmware", begins: "BIOS upgrade" } };
}

/** An invented site. docs/reference/demo-data.md lists its faults. */
export const FLEET: readonly Cluster[] = [
  {
    name: "aspen",
    nodes: 32,
    frequency: 2.4,
    temperature: 64,
    flopsPerCycle: 512,
    powerDrops: 4,
    faults: [
      { nodes: [5], from: 60, until: 110, absent: true },
      cooling([9, 10, 11, 12], 120, 168, 19),
      biosUpgrade(238, 0.975),
      { nodes: [22], from: 350, heatPerDay: 0.09 },
      { nodes: [30], from: 420, absent: true },
      { nodes: [18], cpu: 1, from: 450, heat: 22 },
    ],
  },
  {
    name: "birch",
    nodes: 18,
    frequency: 2.9,
    temperature: 58,
    flopsPerCycle: 192,
    powerDrops: 1,
    faults: [biosUpgrade(252, 1.02)],
  },
  {
    name: "cedar",
    nodes: 72,
    frequency: 2.6,
    temperature: 61,
    flopsPerCycle: 256,
    powerDrops: 3,
    faults: [
      cooling([41, 42, 43, 44], 290, 325, 16),
      { nodes: [7, 8], from: 150, until: 260, absent: true },
    ],
  },
  {
    name: "elm",
    nodes: 8,
    frequency: 3.1,
    temperature: 55,
    flopsPerCycle: 128,
    powerDrops: 0,
    faults: [],
  },
  {
    name: "hazel",
    nodes: 124,
    frequency: 2.2,
    temperature: 66,
    flopsPerCycle: 576,
    powerDrops: 6,
    faults: [biosUpgrade(182, 0.985), cooling([101, 102, 103, 104], 49, 84, 14)],
  },
  {
    name: "larch",
    nodes: 48,
    frequency: 2.7,
    temperature: 60,
    flopsPerCycle: 384,
    powerDrops: 2,
    faults: [{ nodes: [35], from: 360, heatPerDay: 0.1 }],
  },
  {
    name: "maple",
    nodes: 16,
    frequency: 2.0,
    temperature: 68,
    flopsPerCycle: 1024,
    powerDrops: 2,
    faults: [],
  },
  {
    name: "rowan",
    nodes: 45,
    frequency: 2.5,
    temperature: 62,
    flopsPerCycle: 320,
    powerDrops: 2,
    faults: [biosUpgrade(315, 0.98)],
  },
];
