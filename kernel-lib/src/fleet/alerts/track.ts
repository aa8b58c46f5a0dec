import { countOf } from "../../core/format";
import { median } from "../../core/stats/quantile";
import type { Side } from "../account/yardstick";
import type { Series } from "../history/history";
import type { Crowd } from "./crowd";
import { findDeparture, type Bars, type Departure } from "./departure";
import { endEpisode, type Episode, type News, type Shift } from "./episode";
import type { Failures } from "./failures";
import type { FleetLevel } from "./fleet-level";
import type { Gauge } from "./gauge";
import { Recovery, STEADY, WORSE } from "./recovery";
import { RECENT, Trace } from "./trace";

/** A level is young, and a series is compared with its peers, for this many runs. */
export const YOUNG = 12;

/** A run that healthy series give this rarely is worth a word. */
const SUSPECT = 1e-5;

/** What the tracks of like series share. */
export interface Setting {
  readonly time: Float64Array;
  readonly gauge: Gauge;
  readonly crowd: Crowd;
  readonly fleet: FleetLevel;
}

interface Opening {
  /** The frozen level: less what the fleet does, and as it was measured. */
  readonly level: number;
  readonly expected?: number;
  readonly evidence: string;
  readonly isWidespread?: boolean;
}

/** One metric of one series: its level, and its departures from it. */
export class Track {
  /** Its runs, less what the fleet did at the time. */
  readonly trace: Trace = new Trace();
  /** The open departures, the oldest first. */
  recoveries: Recovery[] = [];
  least: number = NaN;
  resolution = 0;
  offset: number = NaN;
  round = -1;
  /** In how many more runs it is compared with its peers. */
  youth: number = YOUNG;
  /** Its level before a logged change of the fleet. Peers are then compared by how they changed. */
  formerLevel: number = NaN;
  isJudged = false;
  /** The side of the last departure that it came back from. */
  private lastSide: Side | undefined;
  /** A fault that comes and goes, which the changelog has accepted. */
  private tolerated: Shift | undefined;

  constructor(
    readonly series: Series,
    readonly failures: Failures,
    private readonly setting: Setting,
  ) {}

  /** The departure that has found no new level to be watched from. Meanwhile nothing is learnt. */
  get unsettled(): Recovery | undefined {
    return this.recoveries.length === 0
      ? undefined
      : this.recoveries.findLast(({ isSettled }) => !isSettled);
  }

  /** The level that its runs are at now. */
  get present(): number {
    return this.unsettled?.present ?? this.trace.level;
  }

  /** Whether its latest run is bad, though one run is not enough to tell. */
  get isSuspect(): boolean {
    const { trace, setting } = this;
    if (trace.length === 0 || this.unsettled) return false;
    const [side, distance] = [
      trace.at(0) > trace.level ? 1 : -1,
      Math.abs(trace.at(0) - trace.level),
    ] as const;
    const { least, reach } = setting.crowd.barsOf(this);
    return side !== setting.gauge.improving && distance > Math.max(least, reach(SUSPECT, side));
  }

  /** Notes a run, before the fleet's part of it is known. */
  report(position: number, row: number, round: number): void {
    const { trace, setting, unsettled } = this;
    if (trace.weight < YOUNG && !unsettled) {
      const level = trace.weight > 0 ? trace.level + setting.fleet.level : position;
      this.least = setting.gauge.leastAt(level, row);
      this.resolution = setting.gauge.resolutionAt(level);
    }
    this.offset = unsettled ? NaN : position - (trace.weight > 0 ? trace.level : this.formerLevel);
    this.round = round;
  }

  /** Judges the trace's latest run. */
  judge(news: News): void {
    const { trace, setting } = this;
    if (this.recoveries.length > 0) this.follow(setting.crowd.barsOf(this), news);
    if (this.unsettled) return;
    this.isJudged ||= trace.weight > 1;
    const isOff = Math.abs(trace.at(0) - trace.level) > this.least / 2;
    const departure =
      isOff && findDeparture(trace, setting.crowd.barsOf(this), setting.gauge.improving);
    if (!departure || this.isTolerated(departure))
      trace.learn(this.tolerated ? undefined : setting.crowd.yardstick);
    else if (!this.isReturning(departure.side, departure.size) && !this.isLeftBehind(departure)) {
      const isRelapse = trace.length < RECENT && this.lastSide === departure.side;
      const kind = isRelapse ? "intermittent" : departure.kind;
      this.open(
        { ...departure, kind },
        { level: trace.level, evidence: evidenceOf(departure) },
        news,
      );
    }
  }

  /** Whether a move only takes it back to a level that it had left. */
  isReturning(side: Side, size: number, isOfFleet: boolean = false): boolean {
    return this.recoveries.some(
      ({ episode: { shift, isWidespread } }) =>
        shift.side !== side && size < 1.5 * shift.size && (isWidespread || !isOfFleet),
    );
  }

  open(departure: Departure, opening: Opening, news: News): Recovery {
    const { trace, series } = this;
    const { time, gauge, fleet } = this.setting;
    const { kind, side, size, age } = departure;
    const { level, expected = level + fleet.level, evidence, isWidespread = false } = opening;
    const gravity = size / (Math.max(this.least, this.resolution) || size);
    const episode = {
      series,
      gauge,
      kind,
      severity: side === gauge.improving ? "notice" : "fault",
      since: time[trace.rowAt(age)],
      onset: trace.roundAt(age),
      opened: time[trace.rowAt(0)],
      shift: { side, size, expected, gravity },
      evidence,
      isWidespread,
    } satisfies Episode;
    const recovery = new Recovery(episode, level, departure, fleet.level);
    this.recoveries.push(recovery);
    news.begun.push(episode);
    return recovery;
  }

  /**
   * A changelog entry says that a new level begins. One for much of the cluster says nothing of what
   * is wrong with a few nodes, so their episodes stay open.
   */
  accept(time: number, isForMany: boolean, news: News): void {
    const { present, unsettled } = this;
    if (!isForMany)
      this.tolerated =
        unsettled?.episode.kind === "intermittent" ? unsettled.episode.shift : undefined;
    for (const { episode } of this.recoveries)
      if (!isForMany || episode.isWidespread)
        endEpisode(episode, { time, cause: "accepted" }, news);
    this.recoveries = this.recoveries.filter(({ episode }) => !episode.end);
    if (this.unsettled) return;
    if (!isForMany) [this.formerLevel, this.youth] = [NaN, 0];
    else if (!Number.isNaN(present)) [this.formerLevel, this.youth] = [present, YOUNG];
    this.offset = NaN;
    this.lastSide = undefined;
    // Between its bad runs, a fault that comes and goes is at the old level.
    if (this.tolerated && !isForMany) this.trace.resume(0);
    else this.trace.restart(0);
  }

  /** Whether it is the fleet that has just moved, which has yet to be confirmed. */
  private isLeftBehind({ side, size }: Departure): boolean {
    const { fleet } = this.setting;
    return side * (fleet.level - fleet.now) > Math.max(size / 2, this.least);
  }

  private isTolerated({ kind, side, size, bad }: Departure): boolean {
    const isBrief = kind === "intermittent" || bad < 2 * STEADY;
    return isBrief && side === this.tolerated?.side && size < 1.5 * this.tolerated.size;
  }

  /** Ends the departures that are over, and watches on from those that have become a level. */
  private follow(bars: Bars, news: News): void {
    const { trace, setting } = this;
    const time = setting.time[trace.rowAt(0)];
    for (const recovery of this.recoveries) {
      const { episode, isSettled } = recovery;
      if (
        episode.opened === time ||
        !recovery.isBack(trace, setting.fleet, bars, recovery === this.recoveries.at(-1))
      )
        continue;
      endEpisode(episode, { time, cause: "recovered" }, news);
      this.recoveries = this.recoveries.filter((other) => other !== recovery);
      for (const later of this.recoveries) later.uncover(episode);
      this.lastSide = episode.shift.side;
      if (recovery.wasAccident)
        setting.crowd.yardstick.add(episode.shift.side * episode.shift.size, NaN);
      if (this.unsettled) continue;
      const isOldLevel = !isSettled && episode.kind !== "unlike-peers" && trace.weight >= YOUNG;
      if (isOldLevel) trace.resume(recovery.good);
      else if (Math.abs(median(trace.latest(STEADY)) - trace.level) > this.least / 2 || !isSettled)
        trace.restart(STEADY);
    }

    const { unsettled } = this;
    if (!unsettled?.isSteady) return;
    const { isWidespread, severity, shift } = unsettled.episode;
    // What many nodes share, or an improvement, must not hide a fault that comes on top of it.
    if (isWidespread || severity === "notice") {
      unsettled.settle();
      trace.restart(STEADY);
      return;
    }
    const further = trace.latest(2).map((position) => shift.side * (position - unsettled.present));
    const size = Math.min(...further);
    if (size < Math.max((WORSE - 1) * shift.size, bars.reach(1e-3, shift.side))) return;
    const departure = { kind: "step", side: shift.side, size, age: 1, bad: 2 } as const;
    this.open(
      departure,
      {
        level: unsettled.present,
        evidence: "was off already, and moved much further in its last 2 runs",
      },
      news,
    );
  }
}

function evidenceOf({ bad, age }: Departure): string {
  if (age === 0) return "was far beyond its noise in its last run";
  const runs = `its last ${countOf(age + 1, "run")}`;
  return `was beyond its noise in ${bad > age ? runs : `${bad} of ${runs}`}`;
}
