import type { Seating } from "./seating";
import { WORK_PER_STEP, type Random, type Steps } from "./steps";

/** What annealing lowers. A move takes `rank` to `place`, and `other`, if anybody, the other way. */
export interface Energy {
  readonly seating: Seating;
  /** About how many array entries it has visited: a clock that runs the same on every machine. */
  readonly work: number;
  /** How much the move would add. */
  change(rank: number, other: number, place: number): number;
  /** Called just before the move that `change` last saw is made. */
  accept(rank: number, other: number, place: number): void;
}

export interface Schedule {
  readonly work: number;
  /** The temperature falls geometrically from the one to the other. */
  readonly hot: number;
  readonly cold: number;
}

const FEWEST_TEMPERATURES = 20;
const WORK_PER_SUGGESTION = 10;
/** A rise of more temperatures than this is taken too rarely to be worth a draw. */
const HOPELESS = 12;

/** Simulated annealing: takes every move that helps, and others ever more rarely. */
export function* anneal(energy: Energy, { work, hot, cold }: Schedule, random: Random): Steps {
  const batch = Math.min(WORK_PER_STEP, work / FEWEST_TEMPERATURES);
  for (let done = 0; done < work;) {
    done += tryMoves(energy, batch, hot * (cold / hot) ** (done / work), random);
    yield Math.min(done / work, 1);
  }
}

/** Returns the work done. */
function tryMoves(energy: Energy, work: number, temperature: number, random: Random): number {
  const { seating, work: before } = energy;
  const { placeOf, rankIn } = seating;
  const { capacity } = seating.machine;
  // Ranks in turn, which the processor's cache likes better than ranks at random.
  let rank = (random() * placeOf.length) | 0;
  let overhead = 0;
  for (; overhead + energy.work - before < work; overhead += WORK_PER_SUGGESTION) {
    if (++rank === placeOf.length) rank = 0;
    const place = seating.suggest(rank, random);
    if (place === placeOf[rank]) continue;
    const seat = capacity === 1 ? place : place * capacity + ((random() * capacity) | 0);
    const rise = energy.change(rank, rankIn[seat], place) / temperature;
    if (rise > HOPELESS || (rise > 0 && random() > Math.exp(-rise))) continue;
    energy.accept(rank, rankIn[seat], place);
    seating.move(rank, place, seat);
  }
  return overhead + energy.work - before;
}
