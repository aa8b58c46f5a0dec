import { min } from "d3-array";
import { median } from "../../core/stats/quantile";
import { groupNearest, peerGroups } from "../account/peer-groups";
import type { Side } from "../account/yardstick";
import type { Track } from "./track";

/** A series is compared with its peers in this many of its first runs. Then its own level is known. */
export const YOUNG = 12;
/** Of two nodes, neither is the odd one. */
const FEWEST_NODES = 3;
/** How far from its peers, in their standard deviations, by how many runs show it. */
const DISTANCES = [9, 5, 4.5];

export interface Oddity {
  readonly track: Track;
  readonly side: Side;
  readonly size: number;
  /** The peers' level, and how many they are. */
  readonly level: number;
  readonly peers: number;
}

/** Those of the `young` that are far from every group large enough to be a kind of hardware. */
export function findOddities(all: readonly Track[], young: readonly Track[]): Oddity[] {
  const measured = all.filter(({ trace }) => trace.length > 0);
  if (measured.length < FEWEST_NODES) return [];
  const least = median(measured.map((track) => track.least));
  const resolution = median(measured.map((track) => track.resolution));
  // A few nodes may be very alike by chance.
  const noise = Math.max(least / measured.length, resolution / 2);
  const groups = peerGroups(
    measured.map(({ position }) => position),
    { noise, least },
  );
  return young.flatMap((track): Oddity[] => {
    track.isJudged = true;
    const group = groupNearest(groups, track.position);
    if (!group || group.members.length < 2) return [];
    const { level, spread, members } = group;
    const side = track.position > level ? 1 : -1;
    const size = side * (track.position - level);
    const runs = track.trace.latest(DISTANCES.length);
    const bar = DISTANCES[runs.length - 1] * spread * (1 + 6 / members.length);
    const nearest = min(runs, (position) => side * (position - level)) ?? 0;
    const isOdd = nearest > bar && size >= track.least;
    return isOdd ? [{ track, side, size, level, peers: members.length }] : [];
  });
}
