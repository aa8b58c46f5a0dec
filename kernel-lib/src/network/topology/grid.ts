import { FleetlensError, type Place } from "../../core/error";
import { startsOf } from "./builder";
import { checkSize } from "./limits";
import type { Grid, Links, Topology, TopologyNode } from "./topology";

const FEWEST_AXES = 2;
const MOST_AXES = 5;

/** x, y and z; or from a to e past three axes, as on Blue Gene/Q. */
export function axisNames(sizes: readonly number[]): string[] {
  const names = sizes.length <= 3 ? ["x", "y", "z"] : ["a", "b", "c", "d", "e"];
  return names.slice(0, sizes.length);
}

export function nodeCountOf(sizes: readonly number[]): number {
  return sizes.reduce((product, size) => product * size, 1);
}

/** How far a node's index moves with one step along each axis. */
export function stridesOf(sizes: readonly number[]): number[] {
  return sizes.map((_, axis) => nodeCountOf(sizes.slice(0, axis)));
}

export function coordinatesOf(sizes: readonly number[], node: number): number[] {
  let rest = node;
  return sizes.map((size) => {
    const coordinate = rest % size;
    rest = (rest - coordinate) / size;
    return coordinate;
  });
}

export function nodeAt(sizes: readonly number[], coordinates: readonly number[]): number {
  return coordinates.reduceRight((node, coordinate, axis) => node * sizes[axis] + coordinate, 0);
}

/** The node that a grid has at an index when nothing names it: id `451`, name `3,0,7`. */
export function gridNode(sizes: readonly number[], index: number): TopologyNode {
  return { id: String(index), kind: "host", name: coordinatesOf(sizes, index).join(",") };
}

export function checkGrid(sizes: unknown, place?: Place): asserts sizes is readonly number[] {
  const isSize = (size: unknown): size is number => Number.isInteger(size) && Number(size) >= 1;
  const list: unknown[] = Array.isArray(sizes) ? Array.from(sizes) : [];
  if (list.length < FEWEST_AXES || list.length > MOST_AXES || !list.every(isSize)) {
    throw new FleetlensError(
      `A torus or mesh takes ${FEWEST_AXES} to ${MOST_AXES} sizes, each a whole number from 1, such as [8, 8, 8].`,
      place,
    );
  }
  const nodes = nodeCountOf(list);
  checkSize(nodes, nodes * list.filter((size) => size > 1).length, place);
}

/** `nodes`, if given, has one for each point of the grid. */
export function gridTopology(grid: Grid, nodes?: readonly TopologyNode[]): Topology {
  checkGrid(grid.sizes);
  const sizes = [...grid.sizes];
  const kind = grid.wraps ? "torus" : "mesh";
  return {
    name: `${sizes.join("×")} ${kind}`,
    kind,
    nodes: nodes ?? Array.from({ length: nodeCountOf(sizes) }, (_, node) => gridNode(sizes, node)),
    links: gridLinks(grid),
    grid: { sizes, wraps: grid.wraps },
    warnings: [],
  };
}

/** Port 2·axis leads up that axis and port 2·axis + 1 down it. An axis of size 1 has no links. */
function gridLinks({ sizes, wraps }: Grid): Links {
  const nodeCount = nodeCountOf(sizes);
  const strides = stridesOf(sizes);
  const portCount = 2 * sizes.length;
  const column = (): Uint32Array => new Uint32Array(nodeCount * portCount);
  const [senders, receivers, ports, linkAtPort] = [column(), column(), column(), column()];
  let length = 0;
  for (let node = 0; node < nodeCount; node++) {
    for (let port = 0; port < portCount; port++) {
      const size = sizes[port >> 1];
      const here = Math.floor(node / strides[port >> 1]) % size;
      const there = here + (port & 1 ? -1 : 1);
      if (size === 1 || (!wraps && (there < 0 || there === size))) continue;
      senders[length] = node;
      receivers[length] = node + (((there + size) % size) - here) * strides[port >> 1];
      ports[length] = port;
      linkAtPort[node * portCount + port] = length++;
    }
  }
  const [from, to, port] = [senders, receivers, ports].map((values) => values.slice(0, length));
  return {
    length,
    from,
    to,
    port,
    portNames: axisNames(sizes).flatMap((axis) => [`+${axis}`, `-${axis}`]),
    reverse: to.map((node, link) => linkAtPort[node * portCount + (port[link] ^ 1)]),
    starts: startsOf(from, nodeCount),
  };
}
