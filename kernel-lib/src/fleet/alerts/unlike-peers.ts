import { min } from "d3-array";
import { countOf } from "../../core/format";
import { median } from "../../core/stats/quantile";
import { groupNearest, peerGroups } from "../account/peer-groups";
import { FEWEST_NODES, type Crowd } from "./crowd";
import type { News } from "./episode";
import { YOUNG, type Track } from "./track";

/** How far from its peers, in their standard deviations, by how many runs show it. */
const DISTANCES = [6, 5, 4.5];
/** Healthy peers lie within this many. */
const AMONG_PEERS = 3;
/** The chance that noise alone puts a young series that far beyond them. */
const CHANCE = 1e-4;

/**
 * A series that is bad from its first run has no past to differ from, so a young one is compared
 * with its peers. After a logged change of the fleet, they are compared by how much each changed.
 */
export function compareWithPeers(
  all: readonly Track[],
  young: readonly Track[],
  crowd: Crowd,
  news: News,
): void {
  const isNew = ({ formerLevel }: Track): boolean => Number.isNaN(formerLevel);
  const measured = all.filter(({ trace }) => trace.length > 0);
  compare(measured, young.filter(isNew), () => 0, crowd, news);
  compare(
    measured.filter((track) => !isNew(track)),
    young.filter((track) => !isNew(track) && track.trace.length > 1),
    ({ formerLevel }) => formerLevel,
    crowd,
    news,
  );
}

function compare(
  peers: readonly Track[],
  young: readonly Track[],
  originOf: (track: Track) => number,
  crowd: Crowd,
  news: News,
): void {
  if (young.length === 0 || peers.length < FEWEST_NODES) return;
  const positions = new Map(
    peers.map((track) => [track, median(track.trace.latest(YOUNG)) - originOf(track)]),
  );
  const least = median(peers.map((track) => track.least));
  // A few nodes may be very alike by chance.
  const noise = Math.max(least / peers.length, median(peers.map((track) => track.resolution)) / 2);
  const groups = peerGroups([...positions.values()], { noise, least });

  for (const track of young) {
    const position = positions.get(track) ?? NaN;
    const group = groupNearest(groups, position);
    if (!group || group.members.length < Math.min(FEWEST_NODES, peers.length - 1)) continue;
    track.isJudged = true;
    const { trace } = track;
    const [side, size] = [
      position > group.level ? 1 : -1,
      Math.abs(position - group.level),
    ] as const;
    if (size < track.least) continue;
    const level = group.level + originOf(track);
    const runs = trace.latest(DISTANCES.length);
    // An improvement is in no hurry to be told.
    if (side === track.setting.gauge.improving && runs.length < DISTANCES.length) continue;
    const spread = group.spread * (1 + 4 / group.members.length);
    const shown = Math.min(size, min(runs, (run) => side * (run - level)) ?? 0);
    if (shown <= DISTANCES[runs.length - 1] * spread) continue;
    // Benchmarks with a slow mode put a healthy node there several times in a row.
    const chance = crowd.yardstick.reach(CHANCE ** (1 / runs.length), side) || 0;
    if (shown <= AMONG_PEERS * spread + chance) continue;

    const departure = {
      kind: "unlike-peers",
      side,
      size,
      age: trace.depth - 1,
      bad: trace.depth,
    } as const;
    const first = trace.depth > 1 ? `its first ${trace.depth} runs` : "its first run";
    const how = Number.isNaN(track.formerLevel) ? first : "how it took the logged change";
    const evidence = `was far from its ${countOf(group.members.length, "peer")} in ${how}`;
    track.youth = 0;
    track.open(departure, { level, evidence }, news).peersSlack = AMONG_PEERS * spread;
  }
}
