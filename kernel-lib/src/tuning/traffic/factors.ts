/** Largest first. */
function primeFactors(count: number): number[] {
  const factors: number[] = [];
  for (let prime = 2, rest = count; rest > 1; prime++) {
    for (; rest % prime === 0; rest /= prime) factors.unshift(prime);
  }
  return factors;
}

/**
 * The sides of a box of `count` points that is close to a cube. With `within`, each side divides
 * that grid's, and the box is smaller if no such box has `count` points.
 */
export function boxOf(count: number, axes: number, within?: readonly number[]): number[] {
  const sides = new Array<number>(axes).fill(1);
  for (const prime of primeFactors(count)) {
    const roomy = [...sides.keys()].filter(
      (axis) => !within || within[axis] % (sides[axis] * prime) === 0,
    );
    const shortest = roomy.sort((a, b) => sides[a] - sides[b]).at(0);
    if (shortest !== undefined) sides[shortest] *= prime;
  }
  return sides;
}
