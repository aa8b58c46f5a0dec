import { randomLcg } from "d3-random";
import { checkValues, wholeFrom } from "../../core/options";

/** Draws a whole number from 0 up to, not including, `count`. */
export type Draw = (count: number) => number;

export function seededDraw(seed = 1): Draw {
  checkValues({ seed }, { seed: wholeFrom(0, 2 ** 32 - 1) });
  // The sine scatters seeds: neighbouring ones would start this generator on like numbers.
  const random = randomLcg(Math.abs(Math.sin(seed + 0.5)));
  return (count) => Math.floor(random() * count);
}

/** The Fisher–Yates shuffle, on a copy. */
export function shuffled(items: Uint32Array, draw: Draw): Uint32Array {
  const result = items.slice();
  for (let last = result.length - 1; last > 0; last--) {
    const other = draw(last + 1);
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}
