import { group } from "d3-array";
import { compareNaturally } from "../../core/names";
import type { Topology } from "../topology/topology";
import type { Slicing } from "./layout";
import type { Pod } from "./pods";
import { spreadOutwards } from "./slicing";

type Cut = Omit<Slicing, "shifts">;

/** By tier, and by group or else by leaf switch. */
export function switchedSlicings(
  topology: Topology,
  levels: Uint32Array,
  pods: readonly Pod[],
  positions: Float32Array,
  isFlat: boolean,
): Slicing[] {
  return [
    spreadOutwards(byTier(levels), positions, [0, 1, 0]),
    spreadOutwards(byGroup(topology, pods), positions, [0.8, isFlat ? 0.8 : 0, 0.8]),
  ].filter(({ planes }) => planes.length > 1);
}

function byTier(levels: Uint32Array): Cut {
  const used = [...new Set(levels)].sort((a, b) => a - b);
  return {
    name: "tier",
    planes: used.map((level) => ["hosts", "leaf switches"].at(level) ?? `level ${level} switches`),
    planeOf: levels.map((level) => used.indexOf(level)),
  };
}

function byGroup({ nodes }: Topology, pods: readonly Pod[]): Cut {
  const podNames = new Array<string | undefined>(nodes.length);
  for (const { leaves, machines, group, name } of pods) {
    for (const node of [...leaves, ...machines.flat()]) podNames[node] = group ?? name;
  }
  const members = group(nodes.keys(), (node) => nodes[node].group ?? podNames[node]);
  const named = [...members.keys()].filter((name) => name !== undefined).sort(compareNaturally);
  const names = members.has(undefined) ? [...named, undefined] : named;
  const planeOf = new Uint32Array(nodes.length);
  names.forEach((name, plane) => members.get(name)?.forEach((node) => (planeOf[node] = plane)));
  return {
    name: nodes.some(({ group }) => group !== undefined) ? "group" : "leaf",
    planes: names.map((name) => name ?? "the rest"),
    planeOf,
  };
}
