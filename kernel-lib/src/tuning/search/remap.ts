import { bisect } from "./bisection";
import { hopsBetween } from "./distances";
import type { Problem } from "./problem";
import { geographyOf, type Region } from "./regions";
import { ROUNDING, type Steps } from "./steps";

/** A bisection passes over the traffic about this often, each time that it halves the places. */
const PASSES_PER_LEVEL = 400;
const TRIES_AFRESH = 3;
/** How many places a patch has, at least and at most. */
const PATCH = { least: 6, most: 128 };
const BY_TRAFFIC = 0.75;

/** The work of bisecting so many places and the ranks on them, in array entries visited. */
export function bisectionWork({ partners, machine }: Problem, places: number): number {
  const entriesPerRank = 1 + partners.partner.length / partners.ranks;
  const ranks = Math.min(places * machine.capacity, partners.ranks);
  return PASSES_PER_LEVEL * entriesPerRank * ranks * Math.log2(places + 1);
}

/** Each rank's place, by a bisection of the whole job. */
export function* mapAfresh(problem: Problem): Steps<Int32Array> {
  const geography = geographyOf(problem);
  const ranks = Array.from({ length: problem.partners.ranks }, (_, rank) => rank);
  const regionOf: Region[] = [];
  yield* bisect(problem, geography, regionOf, { ranks, region: geography.whole }, TRIES_AFRESH);
  return Int32Array.from(regionOf, ({ places }) => places[0]);
}

/**
 * A large-neighbourhood search: it bisects one patch of the machine anew while all else stays, and
 * keeps what is no worse. A bisection of the whole has to guess where the other regions' ranks will
 * end up. Here that is known, and whole branches can move where annealing moves single ranks.
 */
export function* remapPatches(
  problem: Problem,
  start: Int32Array,
  work: number,
): Steps<Int32Array> {
  const { machine, partners, random } = problem;
  const geography = geographyOf(problem);
  const spots = Array.from({ length: machine.places }, (_, place) => geography.regionOf([place]));
  const regionOf = Array.from(start, (place) => spots[place]);
  const ranksAt = spots.map((): number[] => []);
  start.forEach((place, rank) => ranksAt[place].push(rank));
  const placeOf = (rank: number): number => regionOf[rank].places[0];

  for (let done = 0; done < work;) {
    const size = PATCH.least * (PATCH.most / PATCH.least) ** random();
    const places = patchAround(
      problem,
      placeOf,
      Math.floor(random() * partners.ranks),
      ranksAt,
      size,
    );
    const ranks = places.flatMap((place) => ranksAt[place]);
    const [before, cost] = [ranks.map(placeOf), hopBytesOf(problem, ranks, placeOf)];
    const steps = bisect(
      problem,
      geography,
      regionOf,
      { ranks, region: geography.regionOf(places) },
      1,
    );
    while (!steps.next().done) yield done / work;
    const isWorse = hopBytesOf(problem, ranks, placeOf) > cost * (1 + ROUNDING);
    const after = isWorse ? before : ranks.map(placeOf);
    for (const place of places) ranksAt[place] = [];
    ranks.forEach((rank, index) => {
      regionOf[rank] = spots[after[index]];
      ranksAt[after[index]].push(rank);
    });
    done += bisectionWork(problem, places.length);
  }
  return start.map((_, rank) => placeOf(rank));
}

/** Grows from a rank's place: to its partners' places and theirs, or else to the places nearby. */
function patchAround(
  { machine, partners, random }: Problem,
  placeOf: (rank: number) => number,
  rank: number,
  ranksAt: number[][],
  size: number,
): number[] {
  const { near, nearStarts } = machine;
  const { starts, partner } = partners;
  const isByTraffic = random() < BY_TRAFFIC;
  const patch = new Set([placeOf(rank)]);
  for (const place of patch) {
    const next = isByTraffic
      ? ranksAt[place].flatMap((own) =>
          Array.from(partner.subarray(starts[own], starts[own + 1]), placeOf),
        )
      : near.subarray(nearStarts[place], nearStarts[place + 1]);
    for (const other of next) if (patch.size < size) patch.add(other);
    if (patch.size >= size) break;
  }
  return [...patch];
}

/** Of the messages to or from these ranks. */
function hopBytesOf(
  { machine, partners }: Problem,
  ranks: readonly number[],
  placeOf: (rank: number) => number,
): number {
  const { starts, partner, weight } = partners;
  const within = new Set(ranks);
  let sum = 0;
  for (const rank of ranks) {
    for (let row = starts[rank]; row < starts[rank + 1]; row++) {
      const hops = hopsBetween(machine.distances, placeOf(rank), placeOf(partner[row]));
      sum += (weight[row] * hops) / (within.has(partner[row]) ? 2 : 1);
    }
  }
  return sum;
}
