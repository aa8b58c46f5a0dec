import type { Energy } from "./anneal";
import { hopsBetween } from "./distances";
import { NOBODY, type Seating } from "./seating";

/** Hop-bytes, kept up to date move by move. */
export class HopEnergy implements Energy {
  work = 0;
  /** Less the part that no move can change. */
  total = 0;
  /** The hops from each place to all ranks; kept only where traffic to all can get shorter. */
  private readonly remoteness?: Float64Array;
  private lastChange = 0;

  constructor(
    readonly seating: Seating,
    private readonly toAll: number,
  ) {
    const { placeOf, rankIn, machine, partners } = seating;
    const { starts, partner, weight, ranks } = partners;
    for (let rank = 0; rank < ranks; rank++) {
      for (let row = starts[rank]; row < starts[rank + 1]; row++) {
        const hops = hopsBetween(machine.distances, placeOf[rank], placeOf[partner[row]]);
        this.total += (weight[row] * hops) / 2;
      }
    }
    if (toAll === 0 || rankIn.length === ranks) return;
    this.remoteness = new Float64Array(machine.places);
    const ranksIn = new Map<number, number>();
    for (const place of placeOf) ranksIn.set(place, (ranksIn.get(place) ?? 0) + 1);
    for (const [place, count] of ranksIn) this.addRemoteness(this.remoteness, place, count);
    for (const place of placeOf) this.total += toAll * this.remoteness[place];
  }

  change(rank: number, other: number, place: number): number {
    const { placeOf, machine } = this.seating;
    const home = placeOf[rank];
    let change = this.changeOfOne(rank, other, home, place);
    if (other !== NOBODY) change += this.changeOfOne(other, rank, place, home);
    else if (this.remoteness) {
      const hops = hopsBetween(machine.distances, home, place);
      change += 2 * this.toAll * (this.remoteness[place] - hops - this.remoteness[home]);
    }
    return (this.lastChange = change);
  }

  accept(rank: number, other: number, place: number): void {
    this.total += this.lastChange;
    if (other !== NOBODY || !this.remoteness) return;
    this.addRemoteness(this.remoteness, this.seating.placeOf[rank], -1);
    this.addRemoteness(this.remoteness, place, 1);
  }

  /** Two ranks that swap stay as far apart as they were, so `other` is left out. */
  private changeOfOne(rank: number, other: number, from: number, to: number): number {
    const { placeOf, partners, machine } = this.seating;
    const { starts, partner, weight } = partners;
    const { hops, row, column } = machine.distances;
    const fromRow = row[from];
    const toRow = row[to];
    let change = 0;
    this.work += starts[rank + 1] - starts[rank];
    for (let index = starts[rank], end = starts[rank + 1]; index < end; index++) {
      if (partner[index] === other) continue;
      const there = placeOf[partner[index]];
      const after = there === to ? 0 : hops[toRow + column[there]];
      const before = there === from ? 0 : hops[fromRow + column[there]];
      change += weight[index] * (after - before);
    }
    return change;
  }

  private addRemoteness(remoteness: Float64Array, from: number, ranks: number): void {
    this.work += remoteness.length;
    for (let place = 0; place < remoteness.length; place++) {
      remoteness[place] += ranks * hopsBetween(this.seating.machine.distances, from, place);
    }
  }
}
