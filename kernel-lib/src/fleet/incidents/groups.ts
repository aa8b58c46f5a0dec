import { SAME_DIRECTION, TRANSIENT_SIZE } from "./thresholds";

/** What one node did at one time. */
export interface Move {
  /** The first and the last run in which it may have begun. */
  readonly earliest: number;
  readonly latest: number;
  /** For a step so far beyond the noise that its date is exact: the times on either side of it. */
  readonly gap?: { readonly after: number; readonly by: number };
  /** By metric: its size on the CPU that moved most, in units of the noise. */
  readonly direction: readonly number[];
}

export const norm = (vector: readonly number[]): number => Math.hypot(...vector);

/** Cosine similarity. Large sizes are damped, or the metric with the least noise would decide. */
function cosine(first: readonly number[], second: readonly number[]): number {
  const [a, b] = [first, second].map((sizes) =>
    sizes.map((size) => Math.asinh(size / TRANSIENT_SIZE)),
  );
  return a.reduce((sum, value, index) => sum + value * b[index], 0) / (norm(a) * norm(b));
}

export const isSameWay = (first: readonly number[], second: readonly number[]): boolean =>
  cosine(first, second) >= SAME_DIRECTION;

/** Two sharp steps on different nights are two waves, however close. */
function areSurelyApart(first: Move, second: Move): boolean {
  const isBefore = (a: Move, b: Move): boolean =>
    a.latest < b.earliest && a.gap !== undefined && b.gap !== undefined && a.gap.by <= b.gap.after;
  return isBefore(first, second) || isBefore(second, first);
}

export function directionOf(
  channels: readonly { readonly metric: number }[],
  sizes: readonly number[],
  metricCount: number,
): number[] {
  const direction = new Array<number>(metricCount).fill(0);
  channels.forEach(({ metric }, channel) => {
    if (Math.abs(sizes[channel]) > Math.abs(direction[metric])) direction[metric] = sizes[channel];
  });
  return direction;
}

/**
 * Leader clustering of the moves that began together and went the same way. The best dated and the
 * largest lead the groups, so that a node back from months away cannot join two of them.
 */
export function groupMoves<M extends Move>(moves: readonly M[], slack: number): M[][] {
  const doubt = ({ earliest, latest }: Move): number => Math.max(latest - earliest, slack);
  const ordered = [...moves].sort(
    (a, b) => doubt(a) - doubt(b) || norm(b.direction) - norm(a.direction),
  );
  const groups: M[][] = [];
  const byRun = new Map<number, M[][]>();
  for (const move of ordered) {
    let home: M[] | undefined;
    for (let run = move.latest + slack; run >= move.earliest - slack && !home; run--) {
      home = byRun
        .get(run)
        ?.find(
          ([leader]) =>
            isSameWay(leader.direction, move.direction) && !areSurelyApart(leader, move),
        );
    }
    if (!home) {
      groups.push((home = []));
      byRun.set(move.latest, [...(byRun.get(move.latest) ?? []), home]);
    }
    home.push(move);
  }
  return groups;
}
