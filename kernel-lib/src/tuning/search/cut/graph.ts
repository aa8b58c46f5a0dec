import { sequence } from "../../traffic/groups";
import { shuffled } from "../../traffic/random";
import { mergedPartners, type Partners } from "../partners";
import type { Random } from "../steps";

/** Ranks that are to be cut in two. In a coarse graph, a vertex stands for several of them. */
export interface Graph {
  readonly partners: Partners;
  /** The ranks in each vertex. */
  readonly sizes: Int32Array;
  /** What it costs each vertex to be on side 1 and not on side 0, for its partners elsewhere. */
  readonly pulls: Float64Array;
}

export interface Coarsening {
  readonly coarse: Graph;
  /** The coarse vertex that holds each fine one. */
  readonly holderOf: Int32Array;
}

/** Heavy-edge matching: each vertex joins the free partner that it talks to most, for its size. */
export function coarsen(graph: Graph, largest: number, random: Random): Coarsening {
  const { partners, sizes, pulls } = graph;
  const { ranks, starts, partner, weight } = partners;
  const holderOf = new Int32Array(ranks).fill(-1);
  let count = 0;
  for (const vertex of shuffled(sequence(ranks), (choices) => Math.floor(random() * choices))) {
    if (holderOf[vertex] >= 0) continue;
    let [mate, strongest] = [vertex, 0];
    for (let row = starts[vertex]; row < starts[vertex + 1]; row++) {
      const other = partner[row];
      if (holderOf[other] >= 0 || sizes[vertex] + sizes[other] > largest) continue;
      const strength = weight[row] / sizes[other];
      if (strength > strongest) [mate, strongest] = [other, strength];
    }
    holderOf[vertex] = holderOf[mate] = count++;
  }
  const coarse = {
    partners: mergedPartners(partners, holderOf, count),
    sizes: new Int32Array(count),
    pulls: new Float64Array(count),
  };
  holderOf.forEach((holder, vertex) => {
    coarse.sizes[holder] += sizes[vertex];
    coarse.pulls[holder] += pulls[vertex];
  });
  return { coarse, holderOf };
}
