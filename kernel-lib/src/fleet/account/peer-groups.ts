import { greatest, least, range } from "d3-array";
import { median } from "../../core/stats/quantile";
import { deviationSd } from "./noise";

/** With fewer nodes there is no telling which of them is the odd one. */
export const FEWEST_PEERS = 5;
/** A gap between neighbouring levels parts two groups from this many of their standard deviations. */
const GAP = 3;

/** Nodes at much the same level. */
export interface PeerGroup {
  /** Indexes into the levels. */
  readonly members: readonly number[];
  readonly level: number;
  /** The robust standard deviation of its members' levels, and at least the noise. */
  readonly spread: number;
  /**
   * Whether it is large enough to be a kind of hardware: over half the size of the largest. So a
   * rack of up to a third of the fleet is not.
   */
  readonly isMain: boolean;
}

export interface PeerScale {
  /** The standard error of one level. */
  readonly noise: number;
  /** The least difference that matters, in the unit of the levels. */
  readonly least: number;
}

/**
 * Parts the levels of like series at their gaps, by single linkage, from the lowest group to the
 * highest. A level that is NaN is in no group.
 */
export function peerGroups(levels: ArrayLike<number>, scale: PeerScale): PeerGroup[] {
  const order = range(levels.length)
    .filter((index) => !Number.isNaN(levels[index]))
    .sort((a, b) => levels[a] - levels[b]);
  const sorted = order.map((index) => levels[index]);
  const widest = Math.max(GAP * Math.max(densestSd(sorted), scale.noise), scale.least / 2);

  const stretches: number[][] = [];
  order.forEach((index, place) => {
    if (place === 0 || sorted[place] - sorted[place - 1] > widest) stretches.push([]);
    stretches[stretches.length - 1].push(index);
  });
  const largest = greatest(stretches, ({ length }) => length)?.length ?? 0;
  return stretches.map((members) => {
    const own = Float64Array.from(members, (index) => levels[index]);
    return {
      members,
      level: median(own),
      spread: Math.max(deviationSd(own), scale.noise),
      isMain: members.length > largest / 2 && members.length >= Math.min(largest, 3),
    };
  });
}

/** The main group that a level belongs to, or is nearest to. */
export function groupNearest(groups: readonly PeerGroup[], level: number): PeerGroup | undefined {
  return least(
    groups.filter(({ isMain }) => isMain),
    (group) => Math.abs(group.level - level),
  );
}

/** The middle quarter of a normal distribution is this many standard deviations wide. */
const NORMAL_QUARTER = 0.637;

/**
 * The standard deviation within a group, before the groups are known: from the usual width of a
 * stretch that holds a quarter of the levels, since most such stretches lie within one group.
 */
function densestSd(sorted: readonly number[]): number {
  const span = Math.max(1, Math.floor(sorted.length / 4));
  const widths = sorted.slice(span).map((level, place) => level - sorted[place]);
  const narrow = widths.sort((a, b) => a - b)[Math.floor(widths.length / 4)];
  return (narrow * sorted.length) / (4 * span * NORMAL_QUARTER) || 0;
}
