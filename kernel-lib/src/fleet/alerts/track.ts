import { median } from "../../core/stats/quantile";
import type { Series } from "../history/history";
import type { Episode } from "./episode";
import { Failures, type Accidents } from "./failures";
import type { Recovery } from "./recovery";
import { Trace } from "./trace";

/** All that is known so far of one metric of one series. */
export class Track {
  /** Its runs, less what the fleet did at the time. */
  readonly trace: Trace = new Trace();
  readonly failures: Failures;
  /** The open episode of failed runs. */
  failing: Episode | undefined;
  /** The open departures from its level, the oldest first. */
  recoveries: Recovery[] = [];
  /** The one of them that has found no new level to watch from. Meanwhile nothing is learnt. */
  unsettled: Recovery | undefined;
  /** The least change that matters, and one step of its readings, on the gauge's scale. */
  least: number = NaN;
  resolution = 0;
  /** Its last value less its level, and the round of that. */
  offset: number = NaN;
  round = -1;
  /** How many values it has given, and how many rows without one were no failure. */
  values = 0;
  blanks = 0;
  /** The times of its first value, and of its last value or failure. */
  firstTime: number = NaN;
  lastTime: number = NaN;
  /** A changelog entry names its node, so it may be unlike its peers. */
  isAccepted = false;
  isJudged = false;

  constructor(
    readonly series: Series,
    accidents: Accidents,
  ) {
    this.failures = new Failures(accidents);
  }

  /** Where its runs are now, whether or not that is its level. */
  get position(): number {
    return median(this.trace.latest(5));
  }

  /**
   * Whether a row without a value is a failed run. It is not if the row is of another benchmark, as
   * most rows are when this one runs weekly or in a job of its own; then it must be overdue.
   */
  isMissed(time: number): boolean {
    if (this.values < 2) return false;
    if (this.blanks < this.values / 4) return true;
    return time - this.lastTime > (2 * (this.lastTime - this.firstTime)) / (this.values - 1);
  }
}
