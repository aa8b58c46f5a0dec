import { countOf } from "../../core/format";
import { median } from "../../core/stats/quantile";
import { isFailedRun } from "../account/failed-runs";
import { deviationSd } from "../account/noise";
import { FEWEST_PEERS } from "../account/peer-groups";
import { Yardstick, type Side } from "../account/yardstick";
import type { History, Series } from "../history/history";
import type { AlertKind } from "./alert";
import { Common, type FleetChange } from "./common";
import { findDeparture, type Bars } from "./departure";
import { endEpisode, type Episode, type News } from "./episode";
import { Accidents } from "./failures";
import { Gauge, type Watched } from "./gauge";
import { Recovery } from "./recovery";
import { WITHIN_SPREAD } from "./trace";
import { Track } from "./track";
import { findOddities, YOUNG } from "./unlike-peers";

interface Run {
  readonly track: Track;
  readonly row: number;
  readonly position: number;
}

const STEADY = 8;

export class Panel {
  readonly tracks: Track[] = [];
  private gauge: Gauge | undefined;
  private readonly yardstick = new Yardstick();
  private readonly accidents = new Accidents();
  private readonly common = new Common();
  private taken: { track: Track; row: number }[] = [];
  private stir = { [1]: 1, [-1]: 1 };
  private fresh = 0;
  private change: (FleetChange & { waiting: Set<Track>; spread: number }) | undefined;
  private typical = { least: NaN, resolution: 0 };
  private within = NaN;

  constructor(
    private readonly history: History,
    readonly watched: Watched,
  ) {}

  addTrack(series: Series): Track {
    const track = new Track(series, this.accidents);
    this.tracks.push(track);
    return track;
  }

  take(track: Track, row: number): void {
    this.taken.push({ track, row });
  }

  judge(round: number, news: News): void {
    const { taken, history, yardstick } = this;
    if (taken.length === 0) return;
    this.taken = [];
    const { values } = this.watched.metric;
    if (!this.gauge) {
      const first = taken.map(({ row }) => values[row]).filter((value) => !Number.isNaN(value));
      if (first.length === 0) return;
      this.gauge = new Gauge(this.watched, first);
    }
    const { gauge } = this;
    const runs: Run[] = [];
    for (const { track, row } of taken) {
      const value = values[row];
      const time = history.time[row];
      if (Number.isNaN(value) && !track.isMissed(time)) track.blanks++;
      else if (Number.isNaN(value) || isFailedRun(history, row, value, gauge.isPositive)) {
        track.lastTime = time;
        track.failures.addFailed(time, round);
        const stretch = !track.failing && track.failures.findStretch();
        if (stretch) {
          track.failing = {
            series: track.series,
            gauge,
            kind: "failed",
            severity: "fault",
            since: stretch.time,
            onset: stretch.round,
            opened: time,
            evidence: `failed or gave no value in ${stretch.failed} of its last ${stretch.runs} runs`,
            isWidespread: false,
          };
          news.begun.push(track.failing);
        }
      } else {
        track.failures.addGood(track.failing !== undefined);
        if (track.failing && track.failures.isOver) {
          endEpisode(track.failing, { time, cause: "recovered" }, news);
          track.failing = undefined;
          track.failures.forget();
        }
        if (track.values++ === 0) track.firstTime = time;
        track.lastTime = time;
        runs.push({ track, row, position: gauge.toScale(value) });
      }
    }
    if (runs.length === 0) return;
    gauge.learnResolution(runs.slice(0, 512).map(({ row }) => values[row]));
    for (const { track, row, position } of runs) {
      if (track.trace.weight < YOUNG && !track.unsettled) {
        const at = track.trace.weight > 0 ? track.trace.level + this.common.level : position;
        track.least = gauge.leastAt(at, row);
        track.resolution = gauge.resolutionAt(at);
      }
      track.offset = track.unsettled ? NaN : position - track.trace.level;
      track.round = round;
    }
    if (runs.some(({ track }) => track.trace.weight < YOUNG)) {
      this.typical = {
        least: median(this.tracks.map(({ least }) => least)),
        resolution: median(this.tracks.map((track) => (track.values > 0 ? track.resolution : NaN))),
      };
    }
    yardstick.refresh();
    const tail = (1 - WITHIN_SPREAD) / 2;
    this.within = (yardstick.reach(tail, 1) + yardstick.reach(tail, -1)) / 2;

    // The fleet's part.
    const known = this.tracks.filter(
      ({ offset, round: last }) => !Number.isNaN(offset) && last > round - 30,
    );
    let count = 0;
    if (known.length >= FEWEST_PEERS) {
      const quorum = Math.max(FEWEST_PEERS, known.length / 2);
      let speakers = known.filter((track) => track.round === round);
      this.fresh += speakers.length;
      if (speakers.length < quorum) {
        const oldest = known.map((track) => track.round).sort((a, b) => b - a)[
          Math.ceil(quorum) - 1
        ];
        speakers = known.filter((track) => track.round >= oldest);
      }
      const offsets = Float64Array.from(speakers, ({ offset }) => offset);
      const noise = this.within > 0 ? 2 * this.within : 3 * deviationSd(offsets);
      this.common.estimate(
        offsets,
        Math.max(noise + this.typical.resolution, this.typical.least / 2),
      );
      for (const side of [1, -1] as const) {
        const away = offsets
          .map((offset) => side * (this.common.now - offset))
          .filter((distance) => distance > 0);
        const usual = yardstick.reach(0.25, side === 1 ? -1 : 1) + this.typical.resolution;
        this.stir[side] =
          away.length < 4
            ? 1
            : Math.max(1, median(away) / usual / (1 + 1.5 / Math.sqrt(away.length)) || 1);
      }
      this.crossSd = deviationSd(offsets);
      if (this.fresh >= quorum) count = speakers.length;
    }
    const { common } = this;
    for (const { track, row, position } of runs) track.trace.add(position - common.now, row, round);
    if (count > 0 || round === 0) {
      this.fresh = 0;
      const change = common.judge(round, this.barsOf(undefined), Math.max(count, 1));
      if (change) {
        const moves = this.tracks.map(({ trace, unsettled }) =>
          unsettled ? NaN : median(trace.latest(trace.runsSince(change.onset))) - trace.level,
        );
        const waiting = new Set(
          this.tracks.filter(({ trace }) => trace.weight > 0 || trace.length > 0),
        );
        this.change = { ...change, waiting, spread: deviationSd(Float64Array.from(moves)) };
      }
    }
    if (this.change) {
      for (const track of this.change.waiting) {
        if (track.trace.runsSince(this.change.onset) === 0) continue;
        this.change.waiting.delete(track);
        this.follow(track, this.change, news);
      }
      if (this.change.waiting.size === 0) this.change = undefined;
    }

    const tracks = [...new Set(runs.map(({ track }) => track))];
    const young = tracks.filter(
      (track) => track.values <= YOUNG && !track.isAccepted && track.recoveries.length === 0,
    );
    if (young.length > 0) {
      for (const { track, side, size, level, peers } of findOddities(this.tracks, young)) {
        const age = track.trace.depth - 1;
        const evidence = `was apart from its ${peers} peers in ${age === 0 ? "its first run" : `its first ${age + 1} runs`}`;
        track.unsettled = this.open(
          track,
          { kind: "unlike-peers", side, size, age, bad: age + 1 },
          level,
          evidence,
          news,
        );
      }
    }
    for (const track of tracks) this.judgeTrack(track, round, news);
  }

  private crossSd = NaN;

  private judgeTrack(track: Track, round: number, news: News): void {
    const { trace } = track;
    if (track.recoveries.length > 0) {
      const bars = this.barsOf(track);
      const time = this.history.time[trace.rowAt(0)];
      for (const recovery of track.recoveries) {
        if (recovery.episode.opened === time || !recovery.isBack(trace, this.common.now, bars))
          continue;
        endEpisode(recovery.episode, { time, cause: "recovered" }, news);
        track.recoveries = track.recoveries.filter((other) => other !== recovery);
        if (
          track.unsettled === recovery &&
          recovery.episode.kind !== "unlike-peers" &&
          trace.weight >= YOUNG
        )
          trace.resume(recovery.good);
        else if (!track.unsettled || track.unsettled === recovery)
          trace.restart(Math.min(recovery.good, 5));
        if (track.unsettled === recovery) track.unsettled = undefined;
      }
      const { unsettled } = track;
      if (
        unsettled &&
        unsettled.steadyRuns >= STEADY &&
        (unsettled.episode.isWidespread || unsettled.episode.severity === "notice")
      ) {
        trace.restart(STEADY);
        track.unsettled = undefined;
      }
    }
    if (track.unsettled) return;
    if (trace.weight > 0 && Math.abs(trace.at(0) - trace.level) > track.least / 2) {
      const departure = findDeparture(trace, this.barsOf(track));
      if (departure) {
        const { side, size, bad, age } = departure;
        const isReturn = track.recoveries.some(
          ({ episode: { shift } }) => shift.side !== side && size < 1.5 * shift.size,
        );
        if (!isReturn) {
          const evidence = `was beyond its noise in ${bad} of its last ${countOf(age + 1, "run")}`;
          track.unsettled = this.open(track, departure, trace.level, evidence, news);
        }
        return;
      }
    }
    if (trace.weight >= 2) track.isJudged = true;
    trace.learn(this.yardstick);
  }

  private follow(track: Track, change: FleetChange & { spread: number }, news: News): void {
    const { trace } = track;
    const { side, size, kind } = change;
    const runs = trace.runsSince(change.onset);
    const bars = this.barsOf(track);
    const before = track.unsettled
      ? track.unsettled.level +
        track.unsettled.episode.shift.side * track.unsettled.episode.shift.size
      : trace.level;
    const own = kind === "drift" ? 0 : median(trace.latest(Math.min(runs, 3))) - before;
    const isApart = Math.abs(own) > Math.max(bars.reach(0.002, own > 0 ? 1 : -1), track.least / 2);
    const isSpared =
      isApart && -side * own > size / 2 && track.unsettled?.episode.kind !== "intermittent";
    if (isSpared) for (const recovery of track.recoveries) recovery.level -= side * size;
    const isVaried =
      Math.abs(own) > track.least / 2 && Math.abs(own) < Math.max(6 * change.spread, size / 2);
    const relevels =
      !track.unsettled && (isSpared || (isVaried && change.spread > this.within * 0.6));
    const level = before;
    if (relevels) trace.restart(Math.min(runs, 3));
    if (isSpared) return;
    const isReturn = track.recoveries.some(
      ({ episode }) =>
        episode.isWidespread && episode.shift.side !== side && size < 1.5 * episode.shift.size,
    );
    if (isReturn || Number.isNaN(level)) return;
    const evidence = `moved with its peers for ${countOf(change.rounds, "round")}`;
    const age = runs - 1;
    const moved = relevels ? size + side * own : size;
    this.open(
      track,
      { kind, side, size: moved, age, bad: runs },
      level - side * size,
      evidence,
      news,
      level + change.from,
    ).episode.isWidespread = true;
  }

  private open(
    track: Track,
    {
      kind,
      side,
      size,
      age,
      bad,
    }: { kind: AlertKind; side: Side; size: number; age: number; bad: number },
    level: number,
    evidence: string,
    news: News,
    expected: number = level + this.common.level,
  ): Recovery {
    const { trace, series } = track;
    const gauge = this.gauge!;
    const { time } = this.history;
    const episode = {
      series,
      gauge,
      kind,
      severity: gauge.severityOf(side),
      since: time[trace.rowAt(age)],
      onset: trace.roundAt(age),
      opened: time[trace.rowAt(0)],
      shift: { side, size, expected, gravity: size / Math.max(track.least, track.resolution) },
      evidence,
      isWidespread: false,
    } satisfies Episode;
    const recovery = new Recovery(episode, level, age + 1, bad);
    track.recoveries.push(recovery);
    news.begun.push(episode);
    return recovery;
  }

  private barsOf(track: Track | undefined): Bars {
    const { yardstick, stir } = this;
    const { least, resolution } = track ?? this.typical;
    const own = Math.max(1, (track?.trace.spread ?? 0) / (this.within + resolution) || 1);
    const reach = (chance: number, side: Side): number => {
      if (yardstick.size < 4)
        return (this.crossSd > 0 ? this.crossSd : 2 * least) * -Math.log(2 * chance) + resolution;
      return yardstick.reach(chance, side) * own * stir[side] + resolution;
    };
    return { reach, least, persistence: yardstick.persistence };
  }

  accept(
    track: Track,
    isAccepted: (episode: Episode) => boolean,
    time: number,
    news: News,
    isNamed: boolean,
  ): void {
    if (track.failing && isAccepted(track.failing)) {
      endEpisode(track.failing, { time, cause: "accepted" }, news);
      track.failing = undefined;
      track.failures.forget();
      track.values = 0;
    }
    for (const { episode } of track.recoveries)
      if (isAccepted(episode)) endEpisode(episode, { time, cause: "accepted" }, news);
    track.recoveries = track.recoveries.filter(({ episode }) => !episode.end);
    if (isNamed || track.unsettled?.episode.end) {
      track.unsettled = undefined;
      track.isAccepted = true;
      track.offset = NaN;
      track.trace.restart(0);
    }
  }

  acceptFleet(): void {
    this.common.accept();
  }
}
