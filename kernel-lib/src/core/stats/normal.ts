import jStat from "jstat";
import { solveByNewton } from "./newton";

const LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;
const FAR_TAIL = 4;
const FRACTION_TERMS = 30;

export function normalLogDensity(z: number): number {
  return (-z * z) / 2 - LOG_ROOT_TWO_PI;
}

/** ln P(Z > z). Far out, where the cdf has no digits left, it uses Laplace's continued fraction. */
export function normalLogTail(z: number): number {
  if (z < FAR_TAIL) return Math.log(jStat.normal.cdf(-z, 0, 1));
  let densityOverTail = z;
  for (let term = FRACTION_TERMS; term > 0; term--) densityOverTail = z + term / densityOverTail;
  return normalLogDensity(z) - Math.log(densityOverTail);
}

/** The z that is exceeded with probability `tail`. */
export function normalUpperQuantile(tail: number): number {
  const target = Math.log(tail);
  return solveByNewton(-jStat.normal.inv(tail, 0, 1), (z) => {
    const logTail = normalLogTail(z);
    return (target - logTail) * Math.exp(logTail - normalLogDensity(z));
  });
}
