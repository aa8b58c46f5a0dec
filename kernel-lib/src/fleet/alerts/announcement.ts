import { group } from "d3-array";
import { median } from "../../core/stats/quantile";
import { DAY } from "../../core/time/zones";
import { inScope, type Change } from "../history/history";
import type { Episode } from "./episode";
import type { Gauge } from "./gauge";
import { RECENT } from "./trace";

/** Logs are kept by the day, and often a little off. */
const DATE_SLACK = 3 * DAY;
/** A node's change is the announced one up to this many times its usual size. */
const LARGEST = 1.5;

/**
 * A changelog entry for much of the cluster, such as an upgrade. It excuses what most of its nodes
 * do around its date, and says nothing of what a few do.
 */
export class Announcement {
  /** By metric and part: the change that it has turned out to be, signed, on the gauge's scale. */
  private readonly sizes = new Map<Gauge | undefined, number>();

  constructor(
    private readonly change: Change,
    /** The first round at or after its date, and how many nodes it is for. */
    private readonly round: number,
    private readonly nodes: number,
  ) {}

  /** No rule looks back further. */
  isOver(round: number): boolean {
    return round > this.round + 2 * RECENT;
  }

  /** Those of a round's new episodes that it excuses. */
  excused(begun: readonly Episode[]): Episode[] {
    const { time, nodes } = this.change;
    const near = begun.filter(
      ({ kind, shift, series, since, onset }) =>
        shift &&
        kind !== "intermittent" &&
        inScope(nodes, series.node) &&
        (onset === this.round || Math.abs(since - time) <= DATE_SLACK),
    );
    const sizeOf = ({ shift }: Episode): number => (shift ? shift.side * shift.size : NaN);
    return [...group(near, ({ gauge }) => gauge)].flatMap(([gauge, alike]) => {
      if (alike.length >= this.nodes / 2) this.sizes.set(gauge, median(alike.map(sizeOf)));
      const size = this.sizes.get(gauge) ?? NaN;
      const isFleet = alike.some(({ isWidespread }) => isWidespread);
      // Beside a change of the fleet, a node's own episode is what it did on top of that.
      return alike.filter((episode) => {
        const share = sizeOf(episode) / size;
        return isFleet
          ? episode.isWidespread && share > 0
          : share > 1 / LARGEST && share <= LARGEST;
      });
    });
  }
}
