import { median } from "../../core/stats/quantile";
import { deviationSd } from "../account/noise";
import { Yardstick, type Side } from "../account/yardstick";
import { findDeparture, type Bars } from "./departure";
import { Trace } from "./trace";

/** The fleet's level is that of this many rounds, so it follows the seasons. */
const ROUNDS_FOLLOWED = 15;
/** The fleet has drifted, further than seasons take it, at this many least changes. */
const DRIFT = 3;
/** While this share of the nodes stays at the old level, it is the others that have moved. */
const STAYING = 0.2;

/** A change of the level that the like series of a cluster share. */
export interface FleetChange {
  readonly kind: "step" | "drift";
  readonly side: Side;
  readonly size: number;
  /** The shared level before it. */
  readonly from: number;
  readonly onset: number;
  readonly rounds: number;
}

/** What like series do together: the room's noise, the seasons, and changes of the whole fleet. */
export class Common {
  /** The shared part of the runs of this round. */
  now = 0;
  private readonly trace = new Trace(ROUNDS_FOLLOWED);
  private readonly yardstick = new Yardstick();
  /** The shared level from which drift is measured, and the last round that was near it. */
  private anchor = NaN;
  private anchorRound = 0;

  /** The shared level, without this round's noise. */
  get level(): number {
    return this.trace.weight > 0 ? this.trace.level : this.now;
  }

  /**
   * Takes the shared part from the series' offsets from their levels. It is their median, unless the
   * fleet has split, as in a rolling upgrade. `near` is the distance within which healthy ones lie.
   */
  estimate(offsets: Float64Array, near: number): void {
    const around = (centre: number): Float64Array =>
      offsets.filter((offset) => Math.abs(offset - centre) <= near);
    const { level } = this;
    this.now = median(offsets);
    if (around(this.now).length >= (1 - STAYING) * offsets.length) return;
    const stayed = around(level);
    const isApart = near > 2.5 * deviationSd(stayed);
    if (stayed.length >= STAYING * offsets.length && isApart) this.now = median(stayed);
  }

  /** Judges this round's shared part. `one` holds the bars of one series, and `count` is theirs. */
  judge(round: number, one: Bars, count: number): FleetChange | undefined {
    const { trace, yardstick } = this;
    trace.add(this.now, 0, round);
    yardstick.refresh();
    const reach = (chance: number, side: Side): number => {
      const ofMedian = one.reach(Math.max(chance, 0.01), side) / Math.sqrt(count / 4);
      const own = yardstick.size < 4 ? one.reach(chance, side) : yardstick.reach(chance, side);
      return Math.max(own, ofMedian);
    };
    const bars = { reach, least: one.least, persistence: yardstick.persistence };
    const departure = trace.weight > 0 ? findDeparture(trace, bars) : undefined;
    if (!departure || departure.kind === "intermittent") {
      trace.learn(yardstick);
      return this.findDrift(round, one.least);
    }
    const { side, age } = departure;
    const [from, onset] = [trace.level, trace.roundAt(age)];
    trace.restart(Math.min(age + 1, 5));
    this.anchor += trace.level - from;
    const size = Math.max(side * (trace.level - from), one.least);
    return { kind: departure.kind, side, size, from, onset, rounds: age + 1 };
  }

  /** Makes the present level the one from which drift is measured. */
  accept(): void {
    this.anchor = NaN;
  }

  private findDrift(round: number, least: number): FleetChange | undefined {
    const { level, weight } = this.trace;
    if (Number.isNaN(this.anchor) && weight > ROUNDS_FOLLOWED / 2) this.anchor = level;
    const [from, size] = [this.anchor, Math.abs(level - this.anchor)];
    if (!(size > least / 2)) this.anchorRound = round;
    const noise = this.yardstick.reach(0.01, 1) + this.yardstick.reach(0.01, -1);
    if (!(size >= Math.max(DRIFT * least, noise))) return undefined;
    this.anchor = level;
    const onset = this.anchorRound;
    return { kind: "drift", side: level > from ? 1 : -1, size, from, onset, rounds: round - onset };
  }
}
