import { linksOf } from "../network/topology/find";
import type { Topology } from "../network/topology/topology";
import { withKind, type Holder, type Placing } from "./locate-site";
import { findMeasured, type MeasuredNode } from "./match-nodes";

/** The groups and switches that hold these nodes. A machine counts once, whatever its adapters. */
export function inTopology(topology: Topology, measured: readonly MeasuredNode[]): Placing {
  const machines = [...findMeasured(topology, measured).values()]
    .map((matches) => matches.filter((index) => topology.nodes[index].kind === "host"))
    .filter((adapters) => adapters.length > 0);
  return {
    found: countMachines(topology, machines.flat()),
    lacking: measured.length - machines.length,
    holders: [...groupsHolding(topology, machines), ...switchesHolding(topology, machines)],
  };
}

function groupsHolding(topology: Topology, machines: readonly number[][]): Holder[] {
  const { nodes } = topology;
  const hosts = hostsOf(topology);
  const groups = machines.map((adapters) => adapters.flatMap((index) => nodes[index].group ?? []));
  return common(groups).map((name) => ({
    kind: "group",
    name,
    size: countMachines(
      topology,
      hosts.filter((index) => nodes[index].group === name),
    ),
    phrase: `of ${/^(?:rack|pod|block)/i.test(name) ? name : withKind("group", name)}`,
  }));
}

/** Climbs from the hosts, a level at a time, until their ways meet. */
function switchesHolding(topology: Topology, machines: readonly number[][]): Holder[] {
  const levels = levelsOf(topology);
  const step = (from: readonly number[], level: number): number[] =>
    neighboursOf(topology, from).filter((index) => levels[index] === level);
  let reached = machines;
  for (let level = 1; reached.some((indices) => indices.length > 0); level++) {
    reached = reached.map((indices) => step(indices, level));
    const shared = common(reached).filter((index) => topology.nodes[index].kind === "switch");
    if (shared.length === 0) continue;
    // Spines side by side hold the same nodes, so naming one of them would mislead.
    if (level > 1 && shared.length > 1) return [];
    return shared.map((index) => {
      let below = [index];
      for (let lower = level - 1; lower >= 0; lower--) below = step(below, lower);
      const { name } = topology.nodes[index];
      return {
        kind: "switch",
        name,
        size: countMachines(topology, below),
        phrase: `under ${name}`,
      };
    });
  }
  return [];
}

/** Each node's distance from the nearest host, or −1. */
function levelsOf(topology: Topology): Int32Array {
  const levels = new Int32Array(topology.nodes.length).fill(-1);
  for (let level = 0, front = hostsOf(topology); front.length > 0; level++) {
    for (const index of front) levels[index] = level;
    front = neighboursOf(topology, front).filter((index) => levels[index] < 0);
  }
  return levels;
}

function neighboursOf(topology: Topology, indices: readonly number[]): number[] {
  const links = indices.flatMap((index) => linksOf(topology, index));
  return [...new Set(links.map((link) => topology.links.to[link]))];
}

function hostsOf({ nodes }: Topology): number[] {
  return nodes.flatMap(({ kind }, index) => (kind === "host" ? [index] : []));
}

function countMachines({ nodes }: Topology, adapters: readonly number[]): number {
  return new Set(adapters.map((index) => nodes[index].host ?? nodes[index].id)).size;
}

function common<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const sets = lists.map((list) => new Set(list));
  return [...(sets.at(0) ?? [])].filter((item) => sets.every((set) => set.has(item)));
}
