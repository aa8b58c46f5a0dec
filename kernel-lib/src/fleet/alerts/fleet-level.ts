import { Yardstick, type Side } from "../account/yardstick";
import type { Bars } from "./bars";
import type { Crowd } from "./crowd";
import { findDeparture } from "./departure";
import type { Departure } from "./shape";
import { RECENT, Trace } from "./trace";

/** The fleet's level is that of this many rounds, so it follows the seasons. */
const ROUNDS_FOLLOWED = 15;
/** The fleet has drifted further than seasons take it at this many least changes. */
const DRIFT = 3;

/** A change of the level that the like series of a cluster share. */
export interface FleetChange {
  readonly kind: "step" | "drift" | "intermittent";
  readonly side: Side;
  readonly size: number;
  /** The shared level before it. */
  readonly from: number;
  /** The first round that shows it. */
  readonly onset: number;
}

/** Watches the part that like series share, as if it were one more series. */
export class FleetLevel {
  private readonly trace = new Trace(ROUNDS_FOLLOWED);
  private readonly yardstick = new Yardstick();
  /** The level from which drift is measured, and the last round that was near it. */
  private anchor = NaN;
  private anchorRound = 0;
  /** Residuals that have yet to join the yardstick. */
  private readonly waiting: { residual: number; previous: number }[] = [];
  /** Until this round, a bad night is one more of a fault that comes and goes. */
  private calmFrom = 0;

  constructor(
    private readonly crowd: Crowd,
    private readonly improving: Side | undefined,
  ) {}

  get now(): number {
    return this.crowd.shared;
  }

  /** The shared part, without the noise of one round. */
  get level(): number {
    return this.trace.weight > 0 ? this.trace.level : this.crowd.shared;
  }

  /** Whether this round's shared part is off the level, but is not yet known to be a change. */
  get isInDoubt(): boolean {
    const { least, reach } = this.crowd.barsOf();
    const offset = this.now - this.level;
    return Math.abs(offset) > Math.max(least, reach(0.001, offset > 0 ? 1 : -1));
  }

  judge(round: number): FleetChange | undefined {
    const { trace, crowd } = this;
    // Every series began at its own level, so the shared part began at 0.
    if (crowd.voices === 0 && trace.length > 0) return undefined;
    trace.add(crowd.shared, 0, round);
    this.yardstick.refresh();
    const bars = this.bars();
    const departure = findDeparture(trace, bars, this.improving);
    if (!departure || departure.kind === "intermittent") {
      this.learn(round);
      return departure ? this.intermittent(departure, round) : this.findDrift(round, bars);
    }
    const { side, age } = departure;
    const kind = departure.kind === "drift" ? "drift" : "step";
    const [from, onset] = [trace.level, trace.roundAt(age)];
    trace.restart(Math.min(age + 1, 5));
    this.anchor += trace.level - from;
    const size = Math.max(side * (trace.level - from), bars.least);
    return { kind, side, size, from, onset };
  }

  /** The level must follow soon, but a bad night joins the noise only once it has begun nothing. */
  private learn(round: number): void {
    const { waiting, yardstick } = this;
    this.trace.learn({ add: (residual, previous) => waiting.push({ residual, previous }) });
    const heldBack =
      round < this.calmFrom
        ? Infinity
        : Math.min(yardstick.size >> 1, RECENT - ROUNDS_FOLLOWED / 2);
    for (const { residual, previous } of waiting.splice(0, waiting.length - heldBack))
      yardstick.add(residual, previous);
  }

  private intermittent({ side, size, age }: Departure, round: number): FleetChange | undefined {
    const isKnown = round < this.calmFrom;
    this.calmFrom = round + RECENT;
    this.waiting.length = 0;
    const [from, onset] = [this.trace.level, this.trace.roundAt(age)];
    return isKnown ? undefined : { kind: "intermittent", side, size, from, onset };
  }

  private bars(): Bars {
    const { yardstick, crowd } = this;
    const one = crowd.barsOf();
    const reach = (chance: number, side: Side): number => {
      // A median is at least as unsure as the number of its series makes it.
      const sampling = one.reach(Math.max(chance, 0.01), side) / Math.sqrt(crowd.voices / 4);
      return Math.max((yardstick.isReady ? yardstick : one).reach(chance, side), sampling);
    };
    return { reach, least: one.least, persistence: yardstick.persistence };
  }

  private findDrift(round: number, bars: Bars): FleetChange | undefined {
    const { level, weight } = this.trace;
    if (Number.isNaN(this.anchor) && weight > ROUNDS_FOLLOWED / 2) this.anchor = level;
    const [from, size] = [this.anchor, Math.abs(level - this.anchor)];
    if (!(size > bars.least / 2)) this.anchorRound = round;
    const side = level > from ? 1 : -1;
    if (!(size >= DRIFT * bars.least && size > 2 * bars.reach(0.01, side))) return undefined;
    this.anchor = level;
    return { kind: "drift", side, size, from, onset: this.anchorRound };
  }
}
