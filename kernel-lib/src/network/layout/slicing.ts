import { sum } from "d3-array";
import type { Slicing, Vector } from "./layout";

/** A slicing whose planes spread away from their common middle, to `1 + growth` times as far. */
export function spreadOutwards(
  cut: Omit<Slicing, "shifts">,
  positions: Float32Array,
  growth: Vector,
): Slicing {
  const sums = cut.planes.map(() => [0, 0, 0]);
  const counts = cut.planes.map(() => 0);
  cut.planeOf.forEach((plane, node) => {
    counts[plane]++;
    for (let axis = 0; axis < 3; axis++) sums[plane][axis] += positions[3 * node + axis];
  });
  const centres = sums.map((sum, plane) => sum.map((total) => total / (counts[plane] || 1)));
  const middle = [0, 1, 2].map((axis) => sum(centres, (centre) => centre[axis]) / centres.length);
  const shifts = centres.map((centre): Vector => {
    const [x, y, z] = centre.map((value, axis) => (value - middle[axis]) * growth[axis]);
    return [x, y, z];
  });
  return { ...cut, shifts };
}
