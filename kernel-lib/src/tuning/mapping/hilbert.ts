import { nodeCountOf, stridesOf } from "../../network/topology/grid";

/** One side of a box: its points, and how far an index moves with a step along it. */
interface Side {
  readonly length: number;
  readonly step: number;
}

/**
 * The points of a grid along a Hilbert curve, generalised to any sizes and number of axes. Each
 * point is next to the one before.
 */
export function hilbertOrder(sizes: readonly number[]): Uint32Array {
  const order = new Uint32Array(nodeCountOf(sizes));
  let filled = 0;

  /**
   * Fills a box from a corner to the far end of its side `ahead`. By the colours of a chessboard,
   * that takes an even `ahead` or a box of odd sides only, and each cut keeps it so.
   */
  function fill(corner: number, ahead: Side, others: readonly Side[]): void {
    const [across = { length: 1, step: 0 }, ...rest] = others.toSorted(longestFirst);
    if (across.length === 1) {
      for (let index = 0; index < ahead.length; index++)
        order[filled++] = corner + index * ahead.step;
    } else if (2 * ahead.length > 3 * across.length) {
      const [near, far] = cut(ahead, evenHalf(ahead));
      fill(corner, near, others);
      fill(corner + near.length * ahead.step, far, others);
    } else {
      // A horseshoe: out along `across`, over the whole of `ahead`, and back.
      const [near, far] = cut(ahead, ahead.length >> 1);
      const [low, high] = cut(across, evenHalf(across));
      const turn = corner + (ahead.length - 1) * ahead.step + (low.length - 1) * low.step;
      fill(corner, low, [near, ...rest]);
      if (high.length > 0) fill(corner + low.length * low.step, ahead, [high, ...rest]);
      fill(turn, reversed(low), [reversed(far), ...rest]);
    }
  }

  const [first, ...others] = stridesOf(sizes)
    .map((step, axis) => ({ length: sizes[axis], step }))
    .sort((a, b) => (a.length % 2) - (b.length % 2) || longestFirst(a, b));
  fill(0, first, others);
  return order;
}

function longestFirst(a: Side, b: Side): number {
  return b.length - a.length;
}

function evenHalf({ length }: Side): number {
  return 2 * Math.round(length / 4);
}

function cut({ length, step }: Side, first: number): Side[] {
  return [first, length - first].map((part) => ({ length: part, step }));
}

function reversed({ length, step }: Side): Side {
  return { length, step: -step };
}
