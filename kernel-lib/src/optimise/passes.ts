import type { Random } from "./steps";

/** One turn of an embedding, which deals the ranks out to some layers along an axis. */
export interface Pass {
  readonly axis: number;
  /** The planes in a layer. */
  readonly thickness: number;
  /** The layers after which their numbers start again. */
  readonly period: number;
}

/**
 * The passes of an attempt, for a job that takes up `lengths` of the grid's `sizes`. The first
 * attempt takes the longest axis first, since the slowest wave runs the longest way. Unequal volumes
 * can upset that, so the others take the axes at random.
 *
 * Two attempts in three deal an axis out in two passes, thick layers and the planes within them.
 * That folds a graph with too few or too long directions to fit, as one folds a sheet into a drawer.
 */
export function passesOf(
  sizes: readonly number[],
  lengths: readonly number[],
  attempt: number,
  random: Random,
): Pass[] {
  const keys = attempt === 0 ? lengths : lengths.map(random);
  const passes = [...sizes.keys()]
    .filter((axis) => lengths[axis] > 1)
    .sort((a, b) => keys[b] - keys[a])
    .map((axis): Pass => ({ axis, thickness: 1, period: sizes[axis] }));
  if (attempt % 3 === 0 || passes.length === 0) return passes;

  const [{ axis }, ...others] = passes;
  const length = lengths[axis];
  const divisors = Array.from({ length }, (_, n) => n).filter((n) => n > 1 && length % n === 0);
  if (divisors.length === 0) return passes;
  const thickness = divisors[Math.floor(random() * divisors.length)];
  const coarse = { axis, thickness, period: Math.ceil(sizes[axis] / thickness) };
  const fine = { axis, thickness: 1, period: thickness };
  return [coarse, fine, ...others];
}
