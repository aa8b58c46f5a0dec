import { median, quantiles } from "../../core/stats/quantile";
import type { Yardstick } from "../account/yardstick";

/** How many of the latest runs the rules look at. */
export const RECENT = 24;
/** A level is frozen once this many runs have given it. */
const FROZEN_AFTER = 60;
/** The share of a series' own runs that lie within its `spread`. */
export const WITHIN_SPREAD = 0.9;
const FEWEST_FOR_SPREAD = 8;

/**
 * The latest runs of one series, and the level that its earlier ones give. A run counts towards the
 * level and the yardstick only once it is old enough to have raised its alert, so that a fault
 * cannot become the normal that it is judged by.
 */
export class Trace {
  level: number = NaN;
  /** How far its own runs stray from the level; 0 until that is known. */
  spread = 0;
  /** Runs since it began at this level. */
  length = 0;
  private readonly positions = new Float64Array(RECENT);
  private readonly rows = new Uint32Array(RECENT);
  private readonly rounds = new Uint32Array(RECENT);
  private added = 0;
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

  /** The position of a run on the scale. The latest run has the age 0. */
  at(age: number): number {
    return this.positions[(this.added - 1 - age) % RECENT];
  }

  rowAt(age: number): number {
    return this.rows[(this.added - 1 - age) % RECENT];
  }

  roundAt(age: number): number {
    return this.rounds[(this.added - 1 - age) % RECENT];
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
    const slot = this.added++ % RECENT;
    this.positions[slot] = position;
    this.rows[slot] = row;
    this.rounds[slot] = round;
    this.length++;
    this.waiting = Math.min(this.waiting + 1, RECENT);
  }

  /** Lets the runs that are old enough count as healthy. */
  learn(yardstick: Yardstick | undefined): void {
    const heldBack = Math.min(this.length >> 1, this.follows ? this.follows >> 1 : RECENT - 1);
    while (this.waiting > heldBack) {
      const position = this.at(--this.waiting);
      const residual = position - this.level;
      if (this.weight > 0) yardstick?.add(residual, this.lastResidual);
      this.lastResidual = residual;
      if (this.follows && this.weight === this.follows) this.reference.shift();
      if (this.weight < FROZEN_AFTER) this.setReference([...this.reference, position]);
    }
  }

  /** Forgets the old level, and takes a new one from this many of the latest runs. */
  restart(runs: number): void {
    const positions = this.latest(runs).reverse();
    this.resume(positions.length);
    this.setReference(positions);
  }

  /** Goes on at the same level, and forgets all runs but this many of the latest. */
  resume(runs: number): void {
    this.length = Math.min(runs, this.length);
    this.waiting = 0;
    this.lastResidual = NaN;
  }

  private setReference(positions: number[]): void {
    this.reference = positions;
    this.level = median(positions);
    if (positions.length < FEWEST_FOR_SPREAD) return;
    const distances = positions.map((position) => Math.abs(position - this.level));
    [this.spread] = quantiles(distances, [WITHIN_SPREAD]);
  }
}
