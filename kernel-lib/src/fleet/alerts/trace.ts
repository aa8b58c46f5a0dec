import { bisectLeft } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Side, Yardstick } from "../account/yardstick";

/** How many of the latest runs the rules look at. */
export const RECENT = 24;
/** A level is frozen once this many runs have given it. */
const FROZEN_AFTER = 60;
/** The share of a series' own runs that lie beyond its `spread`, on each side. */
export const BEYOND_SPREAD = 0.1;

/**
 * The latest runs of one series, and the level that its earlier ones give. A run counts towards the
 * level and the yardstick only once it is old enough to have raised its alert, so that a fault
 * cannot become the normal that it is judged by.
 */
export class Trace {
  /** The median of the reference; NaN while that is empty. */
  level: number = NaN;
  /** Runs since it began at this level. */
  length = 0;
  /** A ring of the latest runs: the position, the row and the round of each. */
  private readonly ring = new Float64Array(3 * RECENT);
  private added = 0;
  /** In rising order. */
  private reference: number[] = [];
  private waiting = 0;
  private lastResidual = NaN;

  /** With `follows`, the level is that of so many of the last runs, and is never frozen. */
  constructor(private readonly follows: number = 0) {}

  /** How many runs give the level. */
  get weight(): number {
    return this.reference.length;
  }

  /** How many runs the rules may look at. */
  get depth(): number {
    return Math.min(this.length, RECENT);
  }

  /** How far its own runs stray from the level; 0 while too few tell. */
  spread(side: Side): number {
    const rank = Math.floor(BEYOND_SPREAD * this.weight + 0.5);
    if (rank === 0) return 0;
    return side * (this.reference[side === 1 ? this.weight - 1 - rank : rank] - this.level);
  }

  /** The position of a run on the gauge's scale. The latest run has the age 0. */
  at(age: number): number {
    return this.ring[this.slotOf(age)];
  }

  rowAt(age: number): number {
    return this.ring[this.slotOf(age) + 1];
  }

  roundAt(age: number): number {
    return this.ring[this.slotOf(age) + 2];
  }

  /** The positions of the latest runs, the newest first. */
  latest(count: number): number[] {
    const positions: number[] = [];
    for (let age = 0; age < Math.min(count, this.depth); age++) positions.push(this.at(age));
    return positions;
  }

  /** How many of the latest runs were in this round or later. */
  runsSince(round: number): number {
    let count = 0;
    while (count < this.depth && this.roundAt(count) >= round) count++;
    return count;
  }

  add(position: number, row: number, round: number): void {
    this.added++;
    const slot = this.slotOf(0);
    this.ring[slot] = position;
    this.ring[slot + 1] = row;
    this.ring[slot + 2] = round;
    this.length++;
    this.waiting = Math.min(this.waiting + 1, RECENT);
  }

  /** Lets the runs that are old enough count as healthy. */
  learn(yardstick?: Pick<Yardstick, "add">): void {
    const heldBack = Math.min(this.length >> 1, this.follows ? this.follows >> 1 : RECENT - 1);
    while (this.waiting > heldBack) {
      const position = this.at(--this.waiting);
      const residual = position - this.level;
      if (this.weight > 0) yardstick?.add(residual, this.lastResidual);
      this.lastResidual = residual;
      if (this.follows && this.weight >= this.follows) {
        const leaving = this.at(this.waiting + this.follows);
        this.reference.splice(bisectLeft(this.reference, leaving), 1);
      }
      if (this.weight < FROZEN_AFTER) this.refer(position);
    }
  }

  /** Forgets the old level, and takes a new one from this many of the latest runs. */
  restart(runs: number): void {
    this.resume(runs);
    this.reference = this.latest(runs).sort((a, b) => a - b);
    this.level = median(this.reference);
  }

  /** Goes on at the same level, and forgets all runs but this many of the latest. */
  resume(runs: number): void {
    this.length = Math.min(runs, this.length);
    this.waiting = 0;
    this.lastResidual = NaN;
  }

  private refer(position: number): void {
    const { reference } = this;
    reference.splice(bisectLeft(reference, position), 0, position);
    this.level = (reference[(this.weight - 1) >> 1] + reference[this.weight >> 1]) / 2;
  }

  private slotOf(age: number): number {
    return 3 * ((this.added - 1 - age) % RECENT);
  }
}
