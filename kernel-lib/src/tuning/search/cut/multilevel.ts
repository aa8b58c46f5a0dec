import type { Random } from "../steps";
import { coarsen, type Graph } from "./graph";
import { isBetter, refine, type Balance, type Cut } from "./refine";

const COARSEST = 16;
/** Matching stalls on a star, whose leaves have no partner but the hub. */
const LEAST_SHRINKING = 0.95;
const MOST_SEEDS = 4;

/**
 * A multilevel cut (Hendrickson and Leland): it merges partners until the graph is small, cuts that,
 * and refines the cut at each level on the way back. Moving a coarse vertex moves a whole cluster,
 * which no series of single moves would find.
 */
export function cutInTwo(graph: Graph, balance: Balance, random: Random): Cut {
  const largest = Math.ceil((2 * graph.partners.ranks) / COARSEST);

  const cutLevel = (level: Graph): Cut => {
    // Large vertices cannot be balanced exactly. The finer levels make up the difference.
    const slack = level.sizes.reduce((most, size) => Math.max(most, size)) >> 1;
    const loose = { least: balance.least - slack, most: balance.most + slack };
    const { ranks } = level.partners;
    const next = ranks > COARSEST ? coarsen(level, largest, random) : undefined;
    if (!next || next.coarse.partners.ranks > LEAST_SHRINKING * ranks) {
      return grownCut(level, loose, random);
    }
    const { sides } = cutLevel(next.coarse);
    return refine(
      level,
      Uint8Array.from(next.holderOf, (holder) => sides[holder]),
      loose,
    );
  };
  return cutLevel(graph);
}

/** Refinement grows a side from one vertex until it is in balance. The best of a few is kept. */
function grownCut(graph: Graph, balance: Balance, random: Random): Cut {
  const { ranks } = graph.partners;
  const cuts = Array.from({ length: Math.min(MOST_SEEDS, ranks >> 1 || 1) }, (_, attempt) => {
    const sides = new Uint8Array(ranks).fill(attempt & 1);
    sides[Math.floor(random() * ranks)] ^= 1;
    return refine(graph, sides, balance);
  });
  return cuts.reduce((best, cut) => (isBetter(cut, best) ? cut : best));
}
