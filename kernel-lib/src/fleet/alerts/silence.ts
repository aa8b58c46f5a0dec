import { mean } from "d3-array";
import { countOf } from "../../core/format";
import { patienceFor, SILENT_AFTER_INTERVALS } from "../account/cadence";
import { Yardstick } from "../account/yardstick";
import type { Series } from "../history/history";
import { FALSE_ALARM } from "./bars";
import { endEpisode, type Episode, type News } from "./episode";
import type { Round } from "./rounds";

const GAPS_KEPT = 24;
/** A node that has been away for this many rounds no longer counts as part of the cluster. */
const ROUNDS_AWAY = 30;
/** However long other nodes have stayed away, this many of its own intervals are too many. */
const MOST_INTERVALS = 20;

interface Attendance {
  readonly series: Series;
  readonly firstTime: number;
  /** The round and the time of its last run. */
  round: number;
  time: number;
  /** A ring of its latest gaps, in rounds; how many there have been; and their mean. */
  readonly gaps: number[];
  count: number;
  usual: number;
  isRetired: boolean;
  episode: Episode | undefined;
}

/**
 * Finds the series that are overdue by their own cadence. Time is counted in the cluster's rounds, so
 * a holiday of the whole cluster silences nobody. How late a healthy node can be, as when a long job
 * keeps it busy, is learnt from those that came back.
 */
export class Silence {
  /** By the index of the series. */
  private readonly attendances: (Attendance | undefined)[];
  private readonly lateness = new Yardstick();
  private round = 0;
  private now = 0;

  constructor(private readonly series: readonly Series[]) {
    this.attendances = series.map(() => undefined);
  }

  /** `isKnownBad` tells the nodes whose silence is no news, since they have an alert already. */
  judge(round: Round, isKnownBad: (node: string) => boolean, news: News): void {
    [this.round, this.now] = [round.index, round.end];
    round.series.forEach((index, place) => this.attend(index, round.times[place], news));
    this.lateness.refresh();
    for (const one of this.attendances) {
      if (!one || one.episode || !this.isTooLate(one) || isKnownBad(one.series.node)) continue;
      const missed = countOf(this.round - one.round, "round");
      one.episode = {
        series: one.series,
        kind: "silent",
        severity: "fault",
        since: one.time,
        onset: one.round,
        opened: round.end,
        evidence: `was not measured in ${missed} of the cluster, which is too long for its own cadence`,
        isWidespread: false,
      };
      news.begun.push(one.episode);
    }
  }

  hasRun(index: number): boolean {
    return this.attendances[index] !== undefined;
  }

  /** The nodes that the cluster has by now. */
  runningNodes(): string[] {
    const nodes: string[] = [];
    for (const one of this.attendances) {
      const isRunning = one && !one.isRetired && this.round - one.round <= ROUNDS_AWAY;
      // The series of a node lie side by side.
      if (isRunning && nodes[nodes.length - 1] !== one.series.node) nodes.push(one.series.node);
    }
    return nodes;
  }

  /** How a series stands. One that is overdue has not been so for long enough to raise an alert. */
  stateOf(index: number): "present" | "overdue" | "silent" | "retired" {
    const one = this.attendances[index];
    if (!one || one.isRetired) return "retired";
    if (one.episode) return "silent";
    const patience = one.gaps.length > 0 ? patienceFor(one.gaps) : SILENT_AFTER_INTERVALS;
    return this.round - one.round > patience ? "overdue" : "present";
  }

  /** A series that is overdue when a changelog entry names it is not expected back. */
  accept(index: number, time: number, isForMany: boolean, news: News): void {
    const one = this.attendances[index];
    if (!one || (isForMany ? !one.episode?.isWidespread : this.stateOf(index) === "present"))
      return;
    if (one.episode) endEpisode(one.episode, { time, cause: "accepted" }, news);
    one.episode = undefined;
    one.isRetired = true;
  }

  private isTooLate({
    round,
    time,
    firstTime,
    count,
    usual,
    gaps,
    isRetired,
  }: Attendance): boolean {
    const away = this.round - round;
    if (isRetired || !(away > SILENT_AFTER_INTERVALS * usual)) return false;
    // Many reruns of other nodes in one day are many rounds, but no time.
    if (this.now - time <= (SILENT_AFTER_INTERVALS * (time - firstTime)) / count) return false;
    const learnt = usual * Math.min(1 + (this.lateness.reach(FALSE_ALARM, 1) || 0), MOST_INTERVALS);
    // A few gaps may be short by chance.
    const doubt = 1 + 3 / gaps.length;
    return away > doubt * learnt && away > doubt * patienceFor(gaps);
  }

  private attend(index: number, time: number, news: News): void {
    const { round } = this;
    const series = this.series[index];
    const one = (this.attendances[index] ??= {
      series,
      firstTime: time,
      round,
      time,
      gaps: [],
      count: 0,
      usual: NaN,
      isRetired: false,
      episode: undefined,
    });
    const gap = round - one.round;
    if (one.episode) endEpisode(one.episode, { time, cause: "recovered" }, news);
    if (gap > 0 && !one.isRetired) {
      if (one.gaps.length > 0) this.lateness.add(gap / one.usual - 1, NaN);
      const slot = one.count++ % GAPS_KEPT;
      if (one.gaps[slot] !== gap) {
        one.gaps[slot] = gap;
        one.usual = mean(one.gaps) ?? NaN;
      }
    }
    one.round = round;
    one.time = time;
    one.isRetired = false;
    one.episode = undefined;
  }
}
