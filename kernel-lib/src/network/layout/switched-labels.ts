import { group, sum } from "d3-array";
import type { Topology } from "../topology/topology";
import { neighboursOf } from "./graph";
import type { NameLabel, Side } from "./layout";
import { nodeLabels } from "./node-labels";
import { MOST_NAMED_NODES } from "./plan";
import type { Pod } from "./pods";

/** The names of a larger tier would bury the picture. */
const MOST_NAMED_IN_TIER = 64;
const MOST_SETS = 400;

/** Groups and pods, and switches from the top down. A small network names all its nodes first. */
export function switchedLabels(
  topology: Topology,
  levels: Uint32Array,
  pods: readonly Pod[],
  positions: Float32Array,
): NameLabel[] {
  const { nodes } = topology;
  const isSmall = nodes.length <= MOST_NAMED_NODES;
  const rails = pods.filter(({ leaves, group }) => leaves.length > 1 && group === undefined);
  const sets = [
    ...group(nodes.keys(), (node) => nodes[node].group),
    ...rails.map(({ name, leaves, machines }) => [name, [...machines.flat(), ...leaves]] as const),
  ];
  const shared = sets
    .flatMap(([text, nodes]): NameLabel[] =>
      text === undefined
        ? []
        : [{ text, nodes, side: "below", reach: 4, clearance: Number(isSmall), isStrong: isSmall }],
    )
    .slice(0, MOST_SETS);

  const inRails = new Set(rails.flatMap(({ leaves }) => leaves));
  const unnamed = [...nodes.keys()].filter(
    (node) =>
      isSmall || (nodes[node].kind === "switch" && !nodes[node].group && !inRails.has(node)),
  );
  // A Slurm block's switch has the name of its block.
  const setNames = new Set(shared.map(({ text }) => text));
  const named = [...group(unnamed, (node) => levels[node]).values()]
    .flatMap((tier) => (tier.length <= MOST_NAMED_IN_TIER ? tier : []))
    .filter((node) => !setNames.has(nodes[node].name))
    .sort((a, b) => levels[b] - levels[a] || positions[3 * a] - positions[3 * b]);
  const own = nodeLabels(topology, named).map((label) => {
    const peers = neighboursOf(topology.links, label.nodes[0]);
    const isInRing = peers.length > 1 && [...label.nodes, ...peers].every((n) => levels[n] === 0);
    return isInRing ? { ...label, side: sideAwayFrom(peers, label.nodes[0], positions) } : label;
  });
  return isSmall ? [...own, ...shared] : [...shared, ...own];
}

/** The outside of a ring. What is further back is seen higher up. */
function sideAwayFrom(peers: Uint32Array, node: number, positions: Float32Array): Side {
  const [x, y, z] = [0, 1, 2].map((axis) =>
    sum(peers, (peer) => positions[3 * node + axis] - positions[3 * peer + axis]),
  );
  if (Math.abs(x) > Math.abs(y - z)) return x > 0 ? "right" : "left";
  return y - z > 0 ? "above" : "below";
}
