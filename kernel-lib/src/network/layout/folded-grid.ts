import { axisNames } from "../topology/grid";
import type { Grid } from "../topology/topology";
import { columnsFor } from "./boxes";
import type { Vector } from "./layout";

/** How one axis of a grid is drawn. */
export interface Axis {
  readonly name: string;
  readonly size: number;
  /** How many nodes apart its neighbours are. */
  readonly stride: number;
  /** Whether it repeats whole blocks, rather than running through each. */
  readonly isFolded: boolean;
  /** By coordinate, what it adds to a node's position. */
  readonly offsets: readonly Vector[];
  /** Where its + stubs end. */
  readonly stub: Vector;
}

const STRAIGHT: readonly Vector[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, -1],
];
const FLAT_SLANTS: readonly Vector[] = [
  [0.42, 0.42, 0],
  [-0.42, 0.42, 0],
  [0.47, 0.22, 0],
];
const SPATIAL_SLANTS: readonly Vector[] = [
  [0.36, 0.36, 0],
  [-0.36, 0.36, 0],
];
const ASPECT = 1.7;

export const times = ([x, y, z]: Vector, factor: number): Vector => [
  x * factor,
  y * factor,
  z * factor,
];

export const coordinateOn = ({ stride, size }: Axis, node: number): number =>
  Math.floor(node / stride) % size;

/** The first two or three axes make a block. Each further axis tiles a wall with what came before. */
export function foldGrid({ sizes }: Grid, isFlat: boolean): Axis[] {
  const names = axisNames(sizes);
  const slants = isFlat ? FLAT_SLANTS : SPATIAL_SLANTS;
  const extent = [1, 1, 1];
  let [stride, straight, folded] = [1, 0, 0];
  return sizes.map((size, index): Axis => {
    const common = { name: names[index], size, stride };
    const each = (offset: (coordinate: number) => Vector): Vector[] =>
      Array.from({ length: size }, (_, coordinate) => offset(coordinate));
    stride *= size;
    const hasRoom = straight < (isFlat ? 2 : 3);
    const isNeededLater =
      sizes.slice(index).filter((other) => other > 1).length + straight >= (isFlat ? 2 : 3);
    if (hasRoom && (size > 1 || !isNeededLater)) {
      const direction = STRAIGHT[straight];
      extent[straight++] = size;
      const offsets = each((coordinate) => times(direction, coordinate));
      return { ...common, isFolded: false, offsets, stub: times(direction, 0.6) };
    }
    // Seen at an angle, a deep block covers more of the wall.
    const gap = 1.2 + folded + (isFlat ? Math.max(extent[0], extent[1]) / 10 : 0.6 * extent[2]);
    const [width, height] = [extent[0] + gap, extent[1] + gap + 0.4];
    const columns = columnsFor(size, width / height, ASPECT);
    extent[0] += (columns - 1) * width;
    extent[1] += (Math.ceil(size / columns) - 1) * height;
    const offsets = each((at) => [(at % columns) * width, -Math.floor(at / columns) * height, 0]);
    return { ...common, isFolded: true, offsets, stub: slants[folded++ % slants.length] };
  });
}
