import type { Links } from "../topology/topology";

/** The nodes that a node's cables lead to, once for each cable. */
export function neighboursOf({ starts, to }: Links, node: number): Uint32Array {
  return to.subarray(starts[node], starts[node + 1]);
}

/** Sets of nodes that can be merged (union–find). Each is known by its lowest node. */
export class Sets {
  private readonly parents: Uint32Array;

  constructor(count: number) {
    this.parents = new Uint32Array(count).map((_, node) => node);
  }

  find(node: number): number {
    const { parents } = this;
    while (parents[node] !== node) node = parents[node] = parents[parents[node]];
    return node;
  }

  join(a: number, b: number): void {
    const [first, second] = [this.find(a), this.find(b)];
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }
}

/** A breadth-first search: the nodes at each number of hops from `sources`. Adds them to `seen`. */
export function layersFrom(
  sources: readonly number[],
  neighbours: (node: number) => Iterable<number>,
  seen: Set<number> = new Set(),
): number[][] {
  const layers: number[][] = [];
  for (const source of sources) seen.add(source);
  for (let layer = [...sources]; layer.length > 0;) {
    layers.push(layer);
    const next: number[] = [];
    for (const node of layer) {
      for (const neighbour of neighbours(node)) {
        if (!seen.has(neighbour)) next.push(neighbour);
        seen.add(neighbour);
      }
    }
    layer = next;
  }
  return layers;
}
