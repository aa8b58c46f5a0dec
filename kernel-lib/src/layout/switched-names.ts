import { compareNaturally } from "../support/names";
import type { Topology } from "../topology/topology";
import { groupBy } from "./graph";
import type { Label, Layout, Slicing } from "./layout";
import type { Pod } from "./pods";
import { spreadOutwards } from "./slicing";

type Placed = Pick<Layout, "positions" | "sizes">;

/** Hosts are named in networks up to this size. */
const MOST_NAMED_HOSTS = 64;
const MOST_LABELS = 400;

/** By tier, and by group or pod. */
export function switchedSlicings(
  { nodes }: Topology,
  levels: Uint32Array,
  pods: readonly Pod[],
  { positions }: Placed,
): Slicing[] {
  const used = [...new Set(levels)].sort((a, b) => a - b);
  const tiers = {
    name: "tier",
    planes: used.map((level) => ["hosts", "leaf switches"].at(level) ?? `level ${level} switches`),
    planeOf: levels.map((level) => used.indexOf(level)),
  };

  const podNames = new Array<string | undefined>(nodes.length);
  for (const { leaves, machines, group } of pods) {
    const more = leaves.length > 1 ? ` and ${leaves.length - 1} more` : "";
    const name = group ?? (leaves.length > 0 ? nodes[leaves[0]].name + more : undefined);
    for (const node of [...leaves, ...machines.flat()]) podNames[node] = name;
  }
  const members = groupBy(nodes.keys(), (node) => nodes[node].group ?? podNames[node]);
  const named = [...members.keys()].filter((name) => name !== undefined).sort(compareNaturally);
  const names = members.has(undefined) ? [...named, undefined] : named;
  const planeOf = new Uint32Array(nodes.length);
  names.forEach((name, plane) => members.get(name)?.forEach((node) => (planeOf[node] = plane)));
  const groups = {
    name: pods.some(({ group }) => group !== undefined) ? "group" : "leaf",
    planes: names.map((name) => name ?? "the rest"),
    planeOf,
  };
  return [
    spreadOutwards(tiers, positions, [0, 1, 0]),
    spreadOutwards(groups, positions, [
      0.8,
      positions.some((v, i) => i % 3 === 2 && v !== 0) ? 0 : 0.8,
      0.8,
    ]),
  ].filter(({ planes }) => planes.length > 1);
}

/** Groups, then switches from the top down, then the hosts of a small network. */
export function switchedLabels(
  { nodes }: Topology,
  levels: Uint32Array,
  { positions, sizes }: Placed,
): Label[] {
  const groups = [...groupBy(nodes.keys(), (node) => nodes[node].group)].flatMap(
    ([text, members]) => (text === undefined ? [] : [labelUnder(text, members, positions)]),
  );
  const named = [...nodes.keys()].filter((node) =>
    nodes[node].kind === "switch"
      ? nodes[node].group === undefined || nodes.length <= MOST_NAMED_HOSTS
      : nodes.length <= MOST_NAMED_HOSTS,
  );
  const own = named
    .sort((a, b) => levels[b] - levels[a] || positions[3 * a] - positions[3 * b])
    .map((node): Label => {
      const side = nodes[node].kind === "switch" ? 1.5 : -1.1;
      return { text: nodes[node].name, node, offset: [0, side * sizes[node], 0] };
    });
  return [...groups, ...own].slice(0, MOST_LABELS);
}

/** Centred under the front of some nodes. */
function labelUnder(text: string, members: readonly number[], positions: Float32Array): Label {
  const [node] = members;
  const ends = (axis: number): number[] => {
    const offsets = members.map((one) => positions[3 * one + axis] - positions[3 * node + axis]);
    return [offsets.reduce((a, b) => Math.min(a, b)), offsets.reduce((a, b) => Math.max(a, b))];
  };
  const [[left, right], [bottom], [, front]] = [ends(0), ends(1), ends(2)];
  return { text, node, offset: [(left + right) / 2, bottom - 1.2, front] };
}
