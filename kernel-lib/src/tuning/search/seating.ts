import { hopsBetween, UNREACHABLE } from "./distances";
import type { Machine } from "./machine";
import type { Partners } from "./partners";
import type { Random } from "./steps";

export const NOBODY = -1;

// A draw up to each of these picks that kind of place. Above them, it is a partner's own place.
const ANYWHERE = 0.02;
const BESIDE_ITSELF = 0.2;
const BESIDE_SHARING_PARTNER = 0.5;
const BESIDE_PARTNER = 0.9;

/** A mapping that is being changed. Each place has a seat for each rank that it can hold. */
export class Seating {
  readonly placeOf: Int32Array;
  /** The rank in each seat, or `NOBODY`. */
  readonly rankIn: Int32Array;
  private readonly seatOf: Int32Array;

  constructor(
    readonly machine: Machine,
    readonly partners: Partners,
    start: Int32Array,
  ) {
    const taken = new Int32Array(machine.places);
    this.placeOf = start.slice();
    this.seatOf = start.map((place) => place * machine.capacity + taken[place]++);
    this.rankIn = new Int32Array(machine.places * machine.capacity).fill(NOBODY);
    this.seatOf.forEach((seat, rank) => (this.rankIn[seat] = rank));
  }

  /** A place worth trying for a rank: nearly always with or beside one of its partners. */
  suggest(rank: number, random: Random): number {
    const { places, capacity, near, nearStarts } = this.machine;
    const { starts, partner, weight } = this.partners;
    const kind = random();
    let place = this.placeOf[rank];
    if (kind < ANYWHERE) {
      const anywhere = (random() * places) | 0;
      return hopsBetween(this.machine.distances, place, anywhere) < UNREACHABLE ? anywhere : place;
    }
    const count = starts[rank + 1] - starts[rank];
    if (kind > BESIDE_ITSELF && count > 0) {
      // The heavier of two partners.
      const one = starts[rank] + ((random() * count) | 0);
      const other = starts[rank] + ((random() * count) | 0);
      place = this.placeOf[partner[weight[other] > weight[one] ? other : one]];
      if (kind > (capacity > 1 ? BESIDE_SHARING_PARTNER : BESIDE_PARTNER)) return place;
    }
    return near[nearStarts[place] + ((random() * (nearStarts[place + 1] - nearStarts[place])) | 0)];
  }

  /** Puts a rank in a seat of a place. Whoever sat there takes the rank's old seat. */
  move(rank: number, place: number, seat: number): void {
    const { placeOf, seatOf, rankIn } = this;
    const other = rankIn[seat];
    rankIn[seatOf[rank]] = other;
    if (other !== NOBODY) {
      seatOf[other] = seatOf[rank];
      placeOf[other] = placeOf[rank];
    }
    rankIn[seat] = rank;
    seatOf[rank] = seat;
    placeOf[rank] = place;
  }
}
