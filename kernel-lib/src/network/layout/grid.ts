import { range, sum } from "d3-array";
import type { Grid, Topology } from "../topology/topology";
import { coordinateOn, foldGrid, times, type Axis } from "./folded-grid";
import type { AxisLabel, Layout, Slicing, Vector } from "./layout";
import { spreadOutwards } from "./slicing";

const MOST_BLOCK_LABELS = 256;

/** A torus or mesh. Links that wrap around, or that join two blocks, are stubs. */
export function gridLayout({ nodes, links }: Topology, grid: Grid, isFlat: boolean): Layout {
  const axes = foldGrid(grid, isFlat);
  const positions = new Float32Array(3 * nodes.length);
  for (const axis of axes) {
    for (let node = 0; node < nodes.length; node++) {
      const offset = axis.offsets[coordinateOn(axis, node)];
      for (let i = 0; i < 3; i++) positions[3 * node + i] += offset[i];
    }
  }

  const ports = links.portNames.map((port) => {
    const axis = axes.find(({ name }) => name === port.slice(1)) ?? axes[0];
    const isPlus = port.startsWith("+");
    return { axis, edge: isPlus ? axis.size - 1 : 0, stub: times(axis.stub, isPlus ? 1 : -1) };
  });
  const isStub = new Uint8Array(links.length);
  const bends = new Float32Array(3 * links.length);
  for (let link = 0; link < links.length; link++) {
    const { axis, edge, stub } = ports[links.port[link]];
    if (!axis.isFolded && coordinateOn(axis, links.from[link]) !== edge) continue;
    isStub[link] = 1;
    bends.set(stub, 3 * link);
  }

  const long = axes.filter(({ size }) => size > 1);
  const isSolid = !isFlat && long.length > 2;
  const isFolded = long.some((axis) => axis.isFolded);
  return {
    positions,
    sizes: new Float32Array(nodes.length).fill(isSolid ? 0.34 : 0.44),
    isStub,
    bends,
    slicings: long.map((axis) => ({
      ...sliceAlong(axis, long, positions),
      labelsOf: (plane) => gridLabels(long, nodes.length, isSolid, { axis, plane }),
    })),
    directions: links.portNames,
    directionOf: Uint8Array.from(links.port),
    labels: gridLabels(long, nodes.length, isSolid),
    viewpoint: !isSolid ? [0, 0, 1] : isFolded ? [0.3, 0.25, 1] : [0.62, 0.42, 1],
  };
}

function sliceAlong(axis: Axis, axes: readonly Axis[], positions: Float32Array): Slicing {
  const cut = {
    name: axis.name,
    planes: axis.offsets.map((_, coordinate) => `${axis.name} = ${coordinate}`),
    planeOf: new Uint32Array(positions.length / 3).map((_, node) => coordinateOn(axis, node)),
  };
  // Where a later axis repeats these planes, they must move clear of the repeats too.
  const repeats = axes.filter(({ isFolded, stride }) => isFolded && stride > axis.stride);
  const reach = ({ offsets }: Axis, i: number): number =>
    offsets.reduce((most, offset) => Math.max(most, Math.abs(offset[i])), 0);
  const [x, y, z] = [0, 1, 2].map((i) => {
    const step = Math.abs(axis.offsets.find((offset) => offset[i] !== 0)?.[i] ?? 1);
    const repeated = sum(repeats, (repeat) => reach(repeat, i));
    return repeated / step + (axis.isFolded ? 0.5 : 3);
  });
  return spreadOutwards(cut, positions, [x, y, z]);
}

interface Slice {
  readonly axis: Axis;
  readonly plane: number;
}

/**
 * The axes' names, each block's coordinates, and numbers along the edges of a lone block or a slice.
 * In a slice they move to its plane.
 */
function gridLabels(
  axes: readonly Axis[],
  count: number,
  isSolid: boolean,
  slice?: Slice,
): AxisLabel[] {
  const straight = axes.filter(({ isFolded }) => !isFolded);
  const folded = axes.filter(({ isFolded }) => isFolded);
  const isNumbered = folded.length === 0 || slice !== undefined;
  const last = (axis: Axis | undefined): number => (axis ? (axis.size - 1) * axis.stride : 0);
  const inSlice = (node: number): number =>
    slice ? node + (slice.plane - coordinateOn(slice.axis, node)) * slice.axis.stride : node;
  const margin = Math.max(1, Math.sqrt(count) / 45);
  const sides: Vector[] = [
    [0, -1, isSolid ? 0.4 : 0],
    [-1, 0, 0],
    [0.9, -0.6, 0],
  ];
  const edges = straight.map((axis, index) => {
    const start = index === 2 ? last(straight[0]) : 0;
    const label = (text: string, at: number, distance: number): AxisLabel => ({
      text,
      node: inSlice(start + at * axis.stride),
      offset: times(sides[index], distance * margin),
    });
    if (axis === slice?.axis) {
      // Further out, it would take the place of the next block's name.
      const distance = folded.length > 0 ? 1 : 1.9;
      return { name: label(`${axis.name} = ${slice.plane}`, 0, distance), numbers: [] };
    }
    return {
      name: label(axis.name, Math.floor(axis.size / 2), isNumbered ? 1.9 : 1),
      numbers: axis.offsets.slice(0, MOST_BLOCK_LABELS).map((_, at) => label(`${at}`, at, 1)),
    };
  });

  const starts = folded.length > 0 ? range(0, count, folded[0].stride) : [];
  const middle = slice?.axis === straight.at(0) ? 0 : (straight[0].size - 1) / 2;
  const blocks = starts
    .filter((start) => !slice?.axis.isFolded || inSlice(start) === start)
    .slice(0, MOST_BLOCK_LABELS)
    .map((start): AxisLabel => ({
      text: folded.map((axis) => `${axis.name}=${coordinateOn(axis, start)}`).join(" "),
      node: inSlice(start + last(straight.at(1)) + last(straight.at(2))),
      offset: [middle, 1.1 * margin, 0],
    }));
  const numbers = isNumbered ? edges.flatMap((edge) => edge.numbers) : [];
  return [...edges.map(({ name }) => name), ...blocks, ...numbers];
}
