import { countOf } from "../../core/format";
import { badOption, checkOptions, wholeFrom } from "../../core/options";
import { TopologyBuilder } from "./builder";
import { gridTopology } from "./grid";
import { checkSize } from "./limits";
import type { Topology } from "./topology";

/** A grid of 2 to 5 axes whose edges wrap around: `torus([8, 8, 8])`. */
export function torus(sizes: readonly number[]): Topology {
  return gridTopology({ sizes, wraps: true });
}

/** A grid of 2 to 5 axes whose edges do not wrap around. */
export function mesh(sizes: readonly number[]): Topology {
  return gridTopology({ sizes, wraps: false });
}

export interface FatTreeOptions {
  /** In each pod, where every leaf has a cable to every spine. */
  readonly leaves: number;
  readonly spines: number;
  readonly hostsPerLeaf: number;
  /** Default 1. */
  readonly pods?: number;
  /** A third level, shared out among each pod's spines. Default, with several pods: `spines`². */
  readonly cores?: number;
}

export function fatTree(options: FatTreeOptions): Topology {
  checkCounts(options, ["leaves", "spines", "hostsPerLeaf"], ["pods", "cores"]);
  const { leaves, spines, hostsPerLeaf, pods = 1, cores = pods > 1 ? spines ** 2 : 0 } = options;
  const hosts = pods * leaves * hostsPerLeaf;
  checkSize(hosts + pods * (leaves + spines) + cores, hosts + pods * (leaves * spines + cores));
  if (cores % spines !== 0) throw badOption("cores", cores, `a multiple of spines (${spines})`);

  const machine = new Machine();
  const coreSwitches = times(cores, () => machine.addSwitch("core"));
  for (let pod = 0; pod < pods; pod++) {
    const group = pods > 1 ? `pod${pod}` : undefined;
    const leafSwitches = times(leaves, () => machine.addSwitch("leaf", group, hostsPerLeaf));
    const spineSwitches = times(spines, () => machine.addSwitch("spine", group));
    machine.joinAll(leafSwitches, spineSwitches);
    coreSwitches.forEach((core, index) => {
      machine.addCable(spineSwitches[Math.floor(index / (cores / spines))], core);
    });
  }
  return machine.finish(`Fat tree of ${countOf(hosts, "host")}`, "fat-tree");
}

export interface DragonflyOptions {
  readonly groups: number;
  /** Every two switches of a group have a cable between them. */
  readonly switchesPerGroup: number;
  readonly hostsPerSwitch: number;
  /** Between every two groups, spread evenly over their switches. Default 1. */
  readonly globalCables?: number;
}

export function dragonfly(options: DragonflyOptions): Topology {
  checkCounts(options, ["groups", "switchesPerGroup", "hostsPerSwitch"], ["globalCables"]);
  const { groups, switchesPerGroup: size, hostsPerSwitch, globalCables = 1 } = options;
  const hosts = groups * size * hostsPerSwitch;
  const pairs = (count: number): number => (count * (count - 1)) / 2;
  checkSize(hosts + groups * size, hosts + groups * pairs(size) + globalCables * pairs(groups));

  const machine = new Machine();
  const switches = times(groups, (group) =>
    times(size, () => machine.addSwitch("switch", `group${group}`, hostsPerSwitch)),
  );
  for (const group of switches) {
    group.forEach((one, index) => machine.joinAll([one], group.slice(index + 1)));
  }
  const used = new Uint32Array(groups);
  const nextSwitch = (group: number): number => switches[group][used[group]++ % size];
  for (let one = 0; one < groups; one++) {
    for (let other = one + 1; other < groups; other++) {
      times(globalCables, () => machine.addCable(nextSwitch(one), nextSwitch(other)));
    }
  }
  return machine.finish(`Dragonfly of ${countOf(hosts, "host")}`, "dragonfly");
}

export interface RacksOptions {
  readonly racks: number;
  readonly hostsPerRack: number;
  /** Switches that each have a cable to the switch of every rack. Default 1. */
  readonly spines?: number;
}

export function racks(options: RacksOptions): Topology {
  checkCounts(options, ["racks", "hostsPerRack"], ["spines"]);
  const { racks: count, hostsPerRack, spines = 1 } = options;
  checkSize(count * (hostsPerRack + 1) + spines, count * (hostsPerRack + spines));

  const machine = new Machine();
  machine.joinAll(
    times(count, (rack) => machine.addSwitch("leaf", `rack${rack}`, hostsPerRack)),
    times(spines, () => machine.addSwitch("spine")),
  );
  return machine.finish(`${countOf(count, "rack")} of ${countOf(hostsPerRack, "host")}`, "racks");
}

/** Numbers the nodes of each role from 0: `node0`, `leaf0`, `spine0`. */
class Machine extends TopologyBuilder {
  private readonly counts = new Map<string, number>();

  addSwitch(role: string, group?: string, hosts = 0): number {
    const within = group === undefined ? {} : { group };
    const index = this.addNode({ id: this.nextId(role), kind: "switch", ...within });
    const addHost = (): number =>
      this.addNode({ id: this.nextId("node"), kind: "host", ...within });
    this.joinAll(times(hosts, addHost), [index]);
    return index;
  }

  joinAll(some: readonly number[], others: readonly number[]): void {
    for (const one of some) for (const other of others) this.addCable(one, other);
  }

  private nextId(role: string): string {
    const number = this.counts.get(role) ?? 0;
    this.counts.set(role, number + 1);
    return `${role}${number}`;
  }
}

function times<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

function checkCounts(options: object, needed: string[], optional: string[]): void {
  const rules = [...needed, ...optional].map(
    (name) => [name, { ...wholeFrom(1), isRequired: needed.includes(name) }] as const,
  );
  checkOptions(options, Object.fromEntries(rules));
}
