import { group } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Episode } from "./episode";

/** Episodes that begin within this many rounds of each other began together. */
const TOGETHER = 3;
/** The same for the metrics of one node, and for neighbours, where the start is hard to date. */
const NEAR = 20;
/** A change that spreads reaches its next node within this many rounds, or its next wave within that. */
const SPREADING = { node: 7, wave: 90 };
/** Nodes whose names are this close in natural order may share a chassis. */
const NEIGHBOURS = 3;

/** Episodes of one round that look alike. */
export interface Batch {
  readonly symptom: string;
  readonly episodes: readonly Episode[];
  readonly nodes: ReadonlySet<string>;
  readonly onset: number;
  /** The median size in least changes; 1 where there is no size. */
  readonly gravity: number;
}

/** What an open alert is made of. */
export interface Cause {
  readonly batches: readonly Batch[];
  /** Its nodes that are still bad. */
  readonly nodes: ReadonlyMap<string, unknown>;
}

function symptomOf({ kind, gauge, shift }: Episode): string {
  const family = shift && kind !== "unlike-peers" ? "moved" : kind;
  return JSON.stringify([family, shift?.side, gauge?.watched.metric.name]);
}

const gravityOf = ({ shift }: Episode): number => shift?.gravity ?? 1;

/** Sorts a round's new episodes into batches: faults before notices, then the widest and the gravest. */
export function batchesOf(episodes: readonly Episode[]): Batch[] {
  const batches = [...group(episodes, symptomOf)].flatMap(([symptom, alike]) => {
    const parts: Episode[][] = [alike.filter(({ isWidespread }) => isWidespread)];
    const rest = alike.filter(({ isWidespread }) => !isWidespread);
    const open: Episode[][] = [];
    for (const episode of rest.sort((a, b) => gravityOf(b) - gravityOf(a))) {
      const home = open.find(
        ([first]) =>
          gravityOf(first) <= 2.5 * gravityOf(episode) &&
          Math.abs(first.onset - episode.onset) <= TOGETHER,
      );
      if (home) home.push(episode);
      else open.push([episode]);
    }
    return [...parts, ...open]
      .filter(({ length }) => length > 0)
      .map((part) => batchOf(symptom, part));
  });
  const isNotice = ({ episodes: [first] }: Batch): number => Number(first.severity === "notice");
  return batches.sort(
    (a, b) => isNotice(a) - isNotice(b) || b.nodes.size - a.nodes.size || b.gravity - a.gravity,
  );
}

export function batchOf(symptom: string, episodes: readonly Episode[]): Batch {
  return {
    symptom,
    episodes,
    nodes: new Set(episodes.map(({ series }) => series.node)),
    onset: median(episodes.map(({ onset }) => onset)),
    gravity: median(episodes.map(gravityOf)),
  };
}

/** Whether a batch is one more sign, in another metric or CPU, of what these same nodes have. */
export function isSameNodes(batch: Batch, { batches, nodes }: Cause): boolean {
  const shared = [...batch.nodes].filter((node) => nodes.has(node)).length;
  if (shared <= batch.nodes.size / 2) return false;
  const isSmall = nodes.size <= NEIGHBOURS + 1;
  const isSameSet = isSmall || shared >= nodes.size / 3;
  return batches.some((earlier) => {
    const rounds = Math.abs(batch.onset - earlier.onset);
    if (earlier.episodes[0].kind === "silent") return false;
    if (isSameSet)
      return (
        rounds <= (isSmall ? NEAR : TOGETHER) || (isSmall && earlier.symptom === batch.symptom)
      );
    // A few nodes of many: an aftershock, unless it is worse than what they all have.
    return rounds <= TOGETHER && batch.gravity <= earlier.gravity;
  });
}

/** Whether a batch is the same thing on further nodes. `placeOf` gives a node's place in natural order. */
export function isSpreadOf(
  batch: Batch,
  { batches }: Cause,
  placeOf: (node: string) => number,
): boolean {
  const alike = batches.filter(({ symptom }) => symptom === batch.symptom);
  const reached = new Set(alike.flatMap(({ nodes }) => [...nodes]));
  const isSized = batch.episodes[0].shift !== undefined;
  const isWave =
    Math.min(reached.size, batch.nodes.size) > NEIGHBOURS + 1 || batch.episodes[0].isWidespread;
  const isFleet = alike.some(({ episodes: [first] }) => first.isWidespread);
  const isNeighbour = [...batch.nodes].some((node) =>
    [...reached].some((other) => Math.abs(placeOf(node) - placeOf(other)) <= NEIGHBOURS),
  );
  return alike.some((earlier) => {
    const rounds = Math.abs(batch.onset - earlier.onset);
    const ratio = Math.max(batch.gravity / earlier.gravity, earlier.gravity / batch.gravity);
    const isVague = [batch, earlier].some(
      ({ episodes: [{ kind }] }) => kind === "drift" || kind === "intermittent",
    );
    if (rounds <= TOGETHER) return ratio <= 2.5;
    if (isNeighbour && isVague && rounds <= NEAR) return ratio <= 4;
    if (!isSized || ratio > 1.4) return false;
    if (isWave || isFleet) return rounds <= SPREADING.wave;
    return reached.size > 1 && rounds <= SPREADING.node;
  });
}
