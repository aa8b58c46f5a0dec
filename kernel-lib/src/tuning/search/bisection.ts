import FlatQueue from "flatqueue";
import type { Graph } from "./cut/graph";
import { cutInTwo } from "./cut/multilevel";
import { isBetter } from "./cut/refine";
import { partnersWithin } from "./partners";
import type { Problem } from "./problem";
import type { Geography, Region } from "./regions";
import type { Steps } from "./steps";

/** Some ranks, and the region that they will share out. */
export interface Part {
  readonly ranks: readonly number[];
  readonly region: Region;
}

/** Cuts of more ranks than this differ from try to try, so the best of a few is taken. */
const FEW_RANKS = 16;

/**
 * Dual recursive bisection (Pellegrini), which suits any network. It halves the places and cuts the
 * ranks to match, then each half again. A rank is drawn to the half that is nearer to its partners in
 * other regions, which keeps the pieces facing one another.
 *
 * `regionOf` has where each rank is so far. At the end, each rank of the part has one place in it.
 */
export function* bisect(
  problem: Problem,
  geography: Geography,
  regionOf: Region[],
  whole: Part,
  tries: number,
): Steps {
  const { machine, random } = problem;
  const allWork = whole.ranks.length * Math.log2(whole.region.places.length);
  let work = 0;
  for (const rank of whole.ranks) regionOf[rank] = whole.region;
  for (let parts = [whole]; parts.length > 0;) {
    const smaller: Part[] = [];
    for (const part of neighboursFirst(problem, parts)) {
      const { ranks, region } = part;
      if (region.places.length === 1) continue;
      const halves = geography.halve(region);
      const graph = graphOf(problem, geography, regionOf, part, halves);
      const [near, far] = halves.map(({ places }) => places.length * machine.capacity);
      const balance = { least: ranks.length - near, most: far };
      let best = cutInTwo(graph, balance, random);
      for (let tried = 1; tried < tries && ranks.length > FEW_RANKS; tried++) {
        yield Math.min(work / allWork, 1);
        const cut = cutInTwo(graph, balance, random);
        if (isBetter(cut, best)) best = cut;
      }
      for (const [side, half] of halves.entries()) {
        const own = ranks.filter((_, index) => best.sides[index] === side);
        for (const rank of own) regionOf[rank] = half;
        if (own.length > 0) smaller.push({ ranks: own, region: half });
      }
      yield Math.min((work += ranks.length) / allWork, 1);
    }
    parts = smaller;
  }
}

/** Next comes the part that talks most to those before it, since their cuts tell how to turn its own. */
function* neighboursFirst({ partners }: Problem, parts: readonly Part[]): Generator<Part> {
  const { starts, partner, weight } = partners;
  const waiting = new Map<number, number>();
  const ties = new Float64Array(parts.length);
  const queue = new FlatQueue<number>();
  for (const [index, { ranks }] of parts.entries()) {
    for (const rank of ranks) waiting.set(rank, index);
    queue.push(index, 0);
  }
  for (let index; (index = queue.pop()) !== undefined;) {
    const { ranks } = parts[index];
    if (!waiting.has(ranks[0])) continue;
    for (const rank of ranks) waiting.delete(rank);
    yield parts[index];
    for (const rank of ranks) {
      for (let row = starts[rank]; row < starts[rank + 1]; row++) {
        const other = waiting.get(partner[row]);
        if (other !== undefined) queue.push(other, -(ties[other] += weight[row]));
      }
    }
  }
}

/** Pulls are in units of the distance between the halves, which is what a cut message travels. */
function graphOf(
  { partners }: Problem,
  geography: Geography,
  regionOf: readonly Region[],
  { ranks, region }: Part,
  [near, far]: readonly Region[],
): Graph {
  const { starts, partner, weight } = partners;
  const apart = geography.distance(near, far) || 1;
  const pulls = Float64Array.from(ranks, (rank) => {
    let pull = 0;
    for (let row = starts[rank]; row < starts[rank + 1]; row++) {
      const there = regionOf[partner[row]];
      if (there === region) continue;
      pull += weight[row] * (geography.distance(far, there) - geography.distance(near, there));
    }
    return pull / apart;
  });
  const sizes = new Int32Array(ranks.length).fill(1);
  return { partners: partnersWithin(partners, ranks), sizes, pulls };
}
