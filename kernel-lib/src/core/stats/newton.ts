const MOST_STEPS = 100;
const TOLERANCE = 1e-11;

/** Newton's method, given `step(x) = f(x) / f′(x)`. It always converges on a concave log-tail. */
export function solveByNewton(start: number, step: (x: number) => number): number {
  let x = start;
  for (let count = 0; count < MOST_STEPS; count++) {
    const change = step(x);
    x -= change;
    if (Math.abs(change) < TOLERANCE) break;
  }
  return x;
}
