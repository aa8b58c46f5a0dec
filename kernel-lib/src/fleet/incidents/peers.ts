import { max } from "d3-array";
import { median } from "../../core/stats/quantile";
import { peerGroups, type PeerGroup } from "../account/peer-groups";
import type { CpuChannel, NodeFit } from "./fit";
import { sampled } from "./robust";
import { GROUP_DISTANCE } from "./thresholds";

/** A CPU is "always" odd when each of this many parts of its history is. */
const PERIODS = 4;
/** Fewer CPUs at one level are each an odd one. */
const FEWEST_IN_GROUP = 3;

export interface Peer {
  readonly node: NodeFit;
  readonly channel: CpuChannel;
  /** Its median, less what the fleet did. */
  readonly level: number;
}

/** The largest peer group, and those that have always stood well apart from the larger ones. */
export function distinctGroups(
  peers: readonly Peer[],
  noise: number,
  leastAt: (level: number) => number,
): PeerGroup[] {
  const levels = peers.map(({ level }) => level);
  // No gap too small to matter parts two groups, even among the highest levels.
  const widest = 2 * leastAt(max(levels, Math.abs) ?? 0);
  const least = Math.min(widest, 8 * leastAt(median(levels)));
  const [largest, ...others] = peerGroups(levels, { noise, least }).sort(
    (a, b) => b.members.length - a.members.length,
  );
  const kept = [{ ...largest, isMain: true }];
  for (const group of others) {
    if (group.members.length < FEWEST_IN_GROUP) break;
    const lasting = group.members.filter((index) =>
      kept.every(({ level }) => staysAway(peers[index], level)),
    );
    const isApart = (other: PeerGroup): boolean => {
      const [own, its] = [group, other].map(({ members }) => members.length);
      const spread = (own * group.spread + its * other.spread) / (own + its);
      const distance = Math.abs(group.level - other.level);
      return (
        distance >= Math.max(GROUP_DISTANCE * spread, leastAt(other.level)) &&
        mostStayAway(peers, other, group.level)
      );
    };
    if (lasting.length >= FEWEST_IN_GROUP && kept.every(isApart))
      kept.push({ ...group, members: lasting });
  }
  return kept.sort((a, b) => a.level - b.level);
}

const MOST_PEERS_SAMPLED = 15;

/** A node that an upgrade passed by is unlike the others now, but was not always. */
export function mostStayAway(
  peers: readonly Peer[],
  { members }: PeerGroup,
  level: number,
): boolean {
  const sample = sampled(members, MOST_PEERS_SAMPLED);
  return 2 * sample.filter((index) => staysAway(peers[index], level)).length > sample.length;
}

/** Whether a CPU is at least half as far from `centre` in each period, and between all its steps. */
export function staysAway({ node, channel: { values }, level }: Peer, centre: number): boolean {
  const size = Math.ceil(values.length / PERIODS);
  const parts = [
    ...Array.from({ length: PERIODS }, (_, period) => [period * size, (period + 1) * size]),
    ...node.steps.map(({ from, at }) => [from, at]),
  ];
  return parts.every(
    ([from, to]) => !((median(values.subarray(from, to)) - centre) / (level - centre) < 0.5),
  );
}
