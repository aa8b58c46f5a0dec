import { max, mean } from "d3-array";
import { countOf } from "../../core/format";
import { Yardstick } from "../account/yardstick";
import type { Series } from "../history/history";
import { FALSE_ALARM } from "./departure";
import { endEpisode, type Episode, type News } from "./episode";
import type { Round } from "./rounds";

/** A series is never silent before it has missed this many of its own intervals. */
const FEWEST_MISSED = 3;
const GAPS_KEPT = 16;

interface Attendance {
  round: number;
  time: number;
  /** Its latest gaps, in rounds. */
  readonly gaps: number[];
  usual: number;
  isRetired: boolean;
  episode?: Episode;
}

/**
 * Finds the series that are overdue by their own cadence. Time is counted in the cluster's rounds, so
 * a holiday of the whole cluster silences nobody. How late healthy nodes can be is learnt from them.
 */
export class Silence {
  private readonly attendances: (Attendance | undefined)[] = [];
  private readonly lateness = new Yardstick();

  constructor(
    private readonly series: readonly Series[],
    private readonly time: Float64Array,
  ) {}

  /** `isKnownBad` tells the nodes whose silence is no news, since they have an alert already. */
  judge(round: Round, isKnownBad: (node: string) => boolean, news: News): void {
    round.series.forEach((index, place) =>
      this.attend(index, round, this.time[round.rows[place]], news),
    );
    this.lateness.refresh();
    this.series.forEach((series, index) => {
      const one = this.attendances[index];
      if (!one || one.episode || !this.isOverdue(index, round.index) || isKnownBad(series.node))
        return;
      const missed = countOf(round.index - one.round, "round");
      one.episode = {
        series,
        kind: "silent",
        severity: "fault",
        since: one.time,
        onset: one.round,
        opened: round.end,
        evidence: `was not measured in ${missed} of the cluster, which is long by its own cadence`,
        isWidespread: false,
      };
      news.begun.push(one.episode);
    });
  }

  isOverdue(index: number, round: number): boolean {
    const one = this.attendances[index];
    if (!one || one.isRetired || !(round - one.round > FEWEST_MISSED * one.usual)) return false;
    const late = 1 + (this.lateness.reach(FALSE_ALARM, 1) || 0);
    const longest = Math.max(late * one.usual, 1.5 * (max(one.gaps) ?? 0));
    return round - one.round > longest * (1 + 3 / one.gaps.length);
  }

  /** Whether a series ran only once, rounds ago, so that nobody can tell when it is due. */
  isUnheardOf(index: number, round: number): boolean {
    const one = this.attendances[index];
    return one?.gaps.length === 0 && !one.isRetired && round - one.round > FEWEST_MISSED;
  }

  /** A series that is overdue when an entry names it is not expected back. */
  retire(index: number, round: number, time: number, news: News): void {
    const one = this.attendances[index];
    if (!one || !(one.episode || round - one.round > FEWEST_MISSED * (one.usual || 1))) return;
    one.isRetired = true;
    if (one.episode) endEpisode(one.episode, { time, cause: "accepted" }, news);
    one.episode = undefined;
  }

  private attend(index: number, { index: round }: Round, time: number, news: News): void {
    const one = (this.attendances[index] ??= {
      round,
      time,
      gaps: [],
      usual: NaN,
      isRetired: false,
    });
    const gap = round - one.round;
    if (one.episode) endEpisode(one.episode, { time, cause: "recovered" }, news);
    if (gap > 0) {
      if (one.gaps.length > 0 && !one.isRetired) this.lateness.add(gap / one.usual - 1, NaN);
      if (one.gaps.push(gap) > GAPS_KEPT) one.gaps.shift();
      one.usual = mean(one.gaps) ?? NaN;
    }
    one.round = round;
    one.time = time;
    one.isRetired = false;
    one.episode = undefined;
  }
}
