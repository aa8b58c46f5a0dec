import { group } from "d3-array";
import { compareNaturally } from "../../core/names";
import type { Topology } from "../topology/topology";
import { neighboursOf, Sets } from "./graph";

/** A host's adapters, or a node that is alone. */
export type Machine = readonly number[];

/** Leaf switches and the machines under them. Machines with no switch make pods with no leaf. */
export interface Pod {
  readonly leaves: readonly number[];
  readonly machines: readonly Machine[];
  readonly group?: string;
  /** After its leaves: `leaf3`, or `leaf*-rack2` for several. */
  readonly name?: string;
}

/** Leaves are in one pod if they share this much of their machines, as the rails of a rack do. */
const SHARED_PART = 1 / 3;

export function podsOf(topology: Topology, levels: Uint32Array): Pod[] {
  const { nodes, links } = topology;
  const atLevel = (level: number): number[] => [...nodes.keys()].filter((n) => levels[n] === level);
  const isLeaf = (node: number): boolean => levels[node] === 1 && nodes[node].kind === "switch";
  const machines = [...group(atLevel(0), (node) => nodes[node].host ?? node).values()];
  const leavesOf = machines.map((adapters) => [
    ...new Set(adapters.flatMap((node) => [...neighboursOf(links, node)].filter(isLeaf))),
  ]);
  const sets = joinRails(nodes.length, leavesOf);

  const under = group(machines.keys(), (index) => {
    const votes = [...group(leavesOf[index], (leaf) => sets.find(leaf))];
    const [pod] = votes.sort((a, b) => b[1].length - a[1].length).at(0) ?? [];
    return pod ?? nodes[machines[index][0]].group;
  });
  // A discovery lists devices as it meets them; other files have an order that means something.
  const hasAdapters = nodes.some(({ host }) => host !== undefined);
  const byName = (a: number, b: number): number =>
    hasAdapters ? compareNaturally(nodes[a].name, nodes[b].name) : a - b;
  const machinesOf = (indices: readonly number[] = []): Machine[] =>
    indices
      .map((index) => machines[index].sort(byName))
      .sort((a, b) => Number(b.length > 1) - Number(a.length > 1) || byName(a[0], b[0]));

  const leaves = group(atLevel(1).filter(isLeaf).sort(byName), (leaf) => sets.find(leaf));
  const switched = [...leaves].map(([key, members]): Pod => {
    const held = machinesOf(under.get(key));
    const group = nodes[members[0]].group ?? nodes[held.at(0)?.[0] ?? members[0]].group;
    return {
      leaves: members,
      machines: held,
      group,
      name: patternOf(members.map((leaf) => nodes[leaf].name)),
    };
  });
  const switchless = [...under].flatMap(([group, indices]): Pod[] =>
    typeof group === "number" ? [] : [{ leaves: [], machines: machinesOf(indices), group }],
  );
  return [...switched, ...switchless];
}

/** What some names start and end with, around a `*`, or the first name if that says too little. */
function patternOf(names: readonly string[]): string {
  const [first] = names;
  if (names.length === 1) return first;
  let [start, end] = [first, first];
  while (!names.every((name) => name.startsWith(start))) start = start.slice(0, -1);
  while (!names.every((name) => name.slice(start.length).endsWith(end))) end = end.slice(1);
  // Without an end, every pod of numbered leaves would be `leaf*`.
  return end === "" ? `${first} +${names.length - 1}` : `${start}*${end}`;
}

function joinRails(count: number, leavesOf: readonly (readonly number[])[]): Sets {
  const served = new Uint32Array(count);
  const shared = new Map<number, number>();
  for (const leaves of leavesOf) {
    const first = leaves.reduce((a, b) => Math.min(a, b), count);
    for (const leaf of leaves) {
      served[leaf]++;
      const pair = first * count + leaf;
      if (leaf !== first) shared.set(pair, (shared.get(pair) ?? 0) + 1);
    }
  }
  const sets = new Sets(count);
  for (const [pair, machines] of shared) {
    const [a, b] = [Math.floor(pair / count), pair % count];
    if (machines >= SHARED_PART * Math.min(served[a], served[b])) sets.join(a, b);
  }
  return sets;
}
