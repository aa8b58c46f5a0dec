import { byRank, deal, type Cell } from "./cells";
import { hopsBetween, type Distances } from "./distances";
import { Waves } from "./eigenvectors";
import { partnersWithin } from "./partners";
import type { Problem } from "./problem";
import { between, type Steps } from "./steps";

/**
 * Recursive spectral bisection, which suits any network, and gives each rank's place. It halves the
 * places where they are farthest apart and the ranks along the Fiedler vector, then each half again.
 */
export function* bisect({ job, machine, partners, random }: Problem): Steps<Int32Array> {
  const { distances } = machine;
  const everywhere = Array.from({ length: machine.places }, (_, place) => place);
  const needed = Math.ceil(partners.ranks / job.ranksPerNode);
  const ranks = Array.from({ length: partners.ranks }, (_, rank) => rank);
  const open: Cell[] = [{ ranks, places: nearestFirst(distances, everywhere).slice(0, needed) }];
  const settled: Cell[] = [];
  for (let cell; (cell = open.pop());) {
    if (cell.places.length === 1) {
      settled.push(cell);
      continue;
    }
    const within = partnersWithin(partners, cell.ranks);
    const waves = new Waves(within, new Int32Array(within.ranks), 1);
    const share = settled.length / needed;
    const wave = yield* between(share, share, waves.line(random));
    const position = new Map(cell.ranks.map((rank, index) => [rank, wave[index]]));
    const far = farHalf(distances, cell.places);
    open.push(
      ...deal(
        cell,
        (rank) => position.get(rank) ?? 0,
        (place) => Number(far.has(place)),
      ),
    );
  }
  return byRank(settled, ranks.length, ({ places }) => places[0]);
}

/** Sorted by distance from the first. Places on one switch stay together. */
function nearestFirst(distances: Distances, places: readonly number[]): number[] {
  const hops = (place: number): number => hopsBetween(distances, places[0], place);
  return [...places].sort((a, b) => hops(a) - hops(b) || distances.column[a] - distances.column[b]);
}

/** Cuts at the widest step from one place to the next, as near the middle as there is one. */
function farHalf(distances: Distances, places: readonly number[]): Set<number> {
  const sorted = nearestFirst(distances, places);
  const merit = (index: number): number =>
    hopsBetween(distances, sorted[index - 1], sorted[index]) -
    Math.abs(index / sorted.length - 0.5);
  let cut = 1;
  for (let index = 2; index < sorted.length; index++) if (merit(index) > merit(cut)) cut = index;
  return new Set(sorted.slice(cut));
}
