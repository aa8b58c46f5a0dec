import { median } from "../../core/stats/quantile";
import { unrestOf, type Bars } from "./departure";
import type { Episode, Shift } from "./episode";
import { RECENT, type Trace } from "./trace";

/** Good runs in a row that end a steady fault. It opens in fewer, so that it does not flap. */
const FEWEST_GOOD = 5;
/** And one that comes and goes. */
const FEWEST_GOOD_IF_INTERMITTENT = 18;
const MOST_GOOD = 60;
/** The chance that a fault which is still there gives that many good runs in a row. */
const FALSE_RECOVERY = 0.005;

/** How many good runs in a row end a fault that showed in `bad` of `runs`. */
export function goodRunsNeeded(bad: number, runs: number, fewest: number): number {
  const needed = Math.log(FALSE_RECOVERY) / Math.log1p(-bad / (runs + 2));
  return Math.min(Math.max(Math.ceil(needed), fewest), MOST_GOOD);
}

/** Follows a series that has left its level, until it is back. */
export class Recovery {
  /** Good runs in a row. */
  good = 0;
  /** The distances from the frozen level, of the latest runs and of the latest bad ones. */
  private readonly latest: number[] = [];
  private readonly worst: number[];
  private readonly firstSize: number;

  constructor(
    readonly episode: Episode & { readonly shift: Shift },
    /** The frozen level, less what the fleet does. */
    public level: number,
    /** The runs up to the last bad one, and how many of them were bad. */
    private runs: number,
    private bad: number,
  ) {
    this.firstSize = episode.shift.size;
    this.worst = [this.firstSize];
  }

  /** For how many runs it has held one new level; 0 if it has not. */
  get steadyRuns(): number {
    return this.episode.kind === "step" && this.good === 0 && this.bad > 0.9 * this.runs
      ? this.runs
      : 0;
  }

  /** Takes in the trace's latest run, of which `common` is the fleet's part. True once it is back. */
  isBack(trace: Trace, common: number, bars: Bars): boolean {
    const { shift, isWidespread, kind } = this.episode;
    const offset = isWidespread ? trace.at(0) + common - shift.expected : trace.at(0) - this.level;
    const distance = shift.side * offset;
    keep(this.latest, distance);
    if (distance > shift.size / 2) {
      this.countBad(distance);
      return false;
    }

    const isIntermittent = kind === "intermittent";
    const fewest = isIntermittent ? FEWEST_GOOD_IF_INTERMITTENT : FEWEST_GOOD;
    if (++this.good < goodRunsNeeded(this.bad, this.runs, fewest)) return false;
    if (isIntermittent && unrestOf(trace.latest(RECENT), bars) > 1.6) return false;
    // The seasons move the level of a whole fleet, and no peer shows by how much.
    const slack = Math.max(bars.least * (isWidespread ? 2 : 0.7), bars.reach(0.05, shift.side));
    if (median(this.latest) < slack) return true;
    // Better, but not well.
    shift.size = median(this.latest);
    this.worst.fill(shift.size);
    return false;
  }

  private countBad(distance: number): void {
    const { episode } = this;
    this.runs += this.good + 1;
    this.bad++;
    this.good = 0;
    keep(this.worst, distance);
    episode.shift.size = median(this.worst);
    if (episode.kind === "unlike-peers" || this.runs < 10) return;
    if (this.bad < 0.6 * this.runs) episode.kind = "intermittent";
    else if (episode.kind === "intermittent" && this.bad > 0.8 * this.runs)
      episode.kind = episode.shift.size > 1.3 * this.firstSize ? "drift" : "step";
  }
}

function keep(distances: number[], distance: number): void {
  if (distances.push(distance) > FEWEST_GOOD) distances.shift();
}
