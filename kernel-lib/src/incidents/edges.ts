import type { Channel } from "./channel";
import { middleOf } from "./robust";
import { LONGEST_TRANSIENT, SHIFT_SIZE, TRANSIENT_SIZE } from "./thresholds";

/** How many positions at one end stand apart together; 0 for none. One alone is a transient. */
export function edgeLength(
  channels: readonly Channel[],
  zs: readonly Float64Array[],
  positionOf: (offset: number) => number,
): number {
  let best = { length: 0, evidence: TRANSIENT_SIZE };
  zs.forEach((z, index) => {
    const least = Math.max(channels[index].leastShift / channels[index].noise, SHIFT_SIZE);
    const side = Math.sign(z[positionOf(0)]);
    const sizes: number[] = [];
    for (let length = 1; length <= Math.min(LONGEST_TRANSIENT, (z.length - 1) / 2); length++) {
      const size = side * z[positionOf(length - 1)];
      sizes.push(size);
      const typical = middleOf(sizes);
      if (!(size > typical / 2)) break;
      const evidence = typical * Math.sqrt(length);
      const isBest = length > 1 && typical >= least && evidence > best.evidence;
      if (isBest && zs.every((other) => isLikeTheRest(other, positionOf, length)))
        best = { length, evidence };
    }
  });
  return best.length;
}

/** Whether the innermost position is at the level of the others, and not a transient beside them. */
function isLikeTheRest(
  z: Float64Array,
  positionOf: (offset: number) => number,
  length: number,
): boolean {
  // Of two, neither is the odd one out.
  if (length <= 2) return true;
  const level = middleOf(Array.from({ length }, (_, offset) => z[positionOf(offset)]));
  return !(
    Math.abs(z[positionOf(length - 1)] - level) >= Math.max(TRANSIENT_SIZE, Math.abs(level) / 2)
  );
}
