import { coordinatesOf, nodeAt, nodeCountOf } from "../../network/topology/grid";
import { fabricOf } from "../traffic/fabric";
import { boxOf } from "../traffic/factors";
import { groupBy, membersOf, sequence } from "../traffic/groups";
import type { Job } from "../traffic/traffic";

/** The points of a grid, with the first of `axes` varying fastest. */
export function alongAxes(sizes: readonly number[], axes: readonly number[]): Uint32Array {
  const turned = axes.map((axis) => sizes[axis]);
  return sortedPoints(sizes, (point) =>
    nodeAt(
      turned,
      axes.map((axis) => point[axis]),
    ),
  );
}

/** The points of a grid, one block after another. Blocks at the far edges may be cut short. */
export function inBlocks(sizes: readonly number[], block: readonly number[]): Uint32Array {
  const counts = sizes.map((size, axis) => Math.ceil(size / block[axis]));
  return sortedPoints(sizes, (point) =>
    nodeAt(
      counts,
      point.map((at, axis) => Math.floor(at / block[axis])),
    ),
  );
}

/** The block of a grid of ranks that goes on one node or, at a rank a node, under one switch. */
export function rankBlock(job: Job, grid: readonly number[]): number[] {
  const sizes = job.topology.grid?.sizes;
  if (sizes?.length === grid.length) {
    const shares = grid.map((size, axis) => size / sizes[axis]);
    if (shares.every(Number.isInteger) && nodeCountOf(shares) === job.ranksPerNode) return shares;
  }
  const count = job.ranksPerNode > 1 || sizes ? job.ranksPerNode : hostsAtFirstSwitch(job);
  return boxOf(count, grid.length, grid);
}

function hostsAtFirstSwitch({ topology, allocation }: Job): number {
  const { outgoing, to } = fabricOf(topology);
  const switchOf = (node: number): number => to[membersOf(outgoing, node)[0]];
  return allocation.filter((node) => switchOf(node) === switchOf(allocation[0])).length;
}

function sortedPoints(sizes: readonly number[], keyOf: (point: number[]) => number): Uint32Array {
  const keys = sequence(nodeCountOf(sizes)).map((index) => keyOf(coordinatesOf(sizes, index)));
  return groupBy(keys, keys.length).members;
}
