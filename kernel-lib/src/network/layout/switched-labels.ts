import { group } from "d3-array";
import type { Topology } from "../topology/topology";
import type { Label, Layout } from "./layout";
import { MOST_NAMED_NODES } from "./plan";
import type { Pod } from "./pods";

/** The names of a larger tier would cover the nodes. */
const MOST_NAMED_IN_TIER = 64;
const MOST_LABELS = 400;

/** Groups and pods, then switches from the top down, then the hosts of a small network. */
export function switchedLabels(
  { nodes }: Topology,
  levels: Uint32Array,
  pods: readonly Pod[],
  { positions, sizes }: Pick<Layout, "positions" | "sizes">,
): Label[] {
  const isSmall = nodes.length <= MOST_NAMED_NODES;
  const rails = pods.filter(({ leaves, group }) => leaves.length > 1 && group === undefined);
  const sets = [
    ...group(nodes.keys(), (node) => nodes[node].group),
    ...rails.map(({ name, leaves, machines }) => [name, [...machines.flat(), ...leaves]] as const),
  ];
  const shared = sets.flatMap(([text, members]) =>
    text === undefined ? [] : [labelUnder(text, members, positions, isSmall ? 1.7 : 1.3)],
  );

  const inRails = new Set(rails.flatMap(({ leaves }) => leaves));
  const unnamed = [...nodes.keys()].filter(
    (node) =>
      isSmall || (nodes[node].kind === "switch" && !nodes[node].group && !inRails.has(node)),
  );
  const own = [...group(unnamed, (node) => levels[node])]
    .sort(([a], [b]) => b - a)
    .flatMap(([, tier]) => (tier.length <= MOST_NAMED_IN_TIER ? tier : []))
    .sort((a, b) => levels[b] - levels[a] || positions[3 * a] - positions[3 * b])
    .map((node): Label => {
      const side = nodes[node].kind === "switch" ? 1 : -1;
      const rise = side * sizes[node] * (isSmall ? 0.95 : 1.4);
      return { text: nodes[node].name, node, offset: [0, rise, 0] };
    });
  return [...shared.slice(0, MOST_LABELS), ...own];
}

/** Centred under the front of some nodes. */
function labelUnder(
  text: string,
  members: readonly number[],
  positions: Float32Array,
  margin: number,
): Label {
  const [node] = members;
  const ends = (axis: number): number[] => {
    const offsets = members.map((one) => positions[3 * one + axis] - positions[3 * node + axis]);
    return [offsets.reduce((a, b) => Math.min(a, b)), offsets.reduce((a, b) => Math.max(a, b))];
  };
  const [[left, right], [bottom], [back, front]] = [ends(0), ends(1), ends(2)];
  return {
    text,
    node,
    offset: [(left + right) / 2, bottom - margin, front > back ? front + 1 : 0],
  };
}
