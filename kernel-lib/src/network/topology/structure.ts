import type { Topology } from "./topology";

/** The nodes of each tier, by its name. A switch's level is its distance from the nearest host. */
export function tiersOf(topology: Topology): Map<string, number[]> {
  const { nodes } = topology;
  const ofKind = (kind: string): number[] =>
    [...nodes.keys()].filter((node) => nodes[node].kind === kind);
  const hosts = ofKind("host");
  const levels = new Int32Array(nodes.length).fill(-1);
  const reached = spread(topology, hosts, levels);
  const tiers = new Map<string, number[]>();
  const add = (tier: string, node: number): void => {
    if (!tiers.get(tier)?.push(node)) tiers.set(tier, [node]);
  };
  const hasAdapters = nodes.some(({ device }) => device !== undefined);
  for (const node of hosts) add(hasAdapters ? "host adapters" : "hosts", node);
  for (const node of reached) {
    if (nodes[node].kind === "switch") add(`level ${levels[node]} switches`, node);
  }
  for (const node of ofKind("switch")) if (levels[node] < 0) add("switches with no host", node);
  for (const node of ofKind("other")) add("others", node);
  return tiers;
}

/** The connected components, which are the parts with no cable between them, smallest first. */
export function partsOf(topology: Topology): number[][] {
  const distances = new Int32Array(topology.nodes.length).fill(-1);
  return topology.nodes
    .flatMap((_, node) => (distances[node] < 0 ? [spread(topology, [node], distances)] : []))
    .sort((a, b) => a.length - b.length);
}

/** A breadth-first search visits the nodes whose distance is still −1, and fills that in. */
function spread({ links }: Topology, starts: readonly number[], distances: Int32Array): number[] {
  const queue = [...starts];
  for (const node of queue) distances[node] = 0;
  for (const node of queue) {
    for (const next of links.to.subarray(links.starts[node], links.starts[node + 1])) {
      if (distances[next] >= 0) continue;
      distances[next] = distances[node] + 1;
      queue.push(next);
    }
  }
  return queue;
}
