import { stridesOf } from "../../network/topology/grid";
import type { Grid, Links } from "../../network/topology/topology";
import { TableRouter } from "../traffic/by-tables";
import { EvenSplit } from "../traffic/even-split";
import { fabricOf, type Fabric } from "../traffic/fabric";
import { axisOrder, tablesOf } from "../traffic/job";
import type { Job } from "../traffic/traffic";

/** Where a route puts its volume. */
export interface Tally {
  work: number;
  add(link: number, volume: number): void;
}

/** Routes one pair of nodes, as `loadsOf` routes them all. False if no path joins them. */
export type Route = (from: number, to: number, volume: number, tally: Tally) => boolean;

export function routeOf(job: Job): Route {
  const { topology, routing } = job;
  const tables = tablesOf(job);
  if (tables) {
    const router = TableRouter.of(topology, tables);
    return (from, to, volume, tally) => router.send(from, to, volume, tally);
  }
  const order = axisOrder(topology, routing);
  return topology.grid && order
    ? inDimensionOrder(topology.grid, topology.links, order)
    : overShortestPaths(fabricOf(topology));
}

function inDimensionOrder({ sizes, wraps }: Grid, links: Links, order: readonly number[]): Route {
  const nodes = links.starts.length - 1;
  const positions = stridesOf(sizes).map((stride, axis) =>
    new Int32Array(nodes).map((_, node) => Math.floor(node / stride) % sizes[axis]),
  );
  const ports = 2 * sizes.length;
  const linkAt = new Int32Array(nodes * ports);
  links.from.forEach((node, link) => (linkAt[node * ports + links.port[link]] = link));
  return (from, to, volume, tally) => {
    let node = from;
    for (const axis of order) {
      const position = positions[axis];
      const ahead = position[to] - position[node];
      const isDown = wraps
        ? 2 * (ahead < 0 ? ahead + sizes[axis] : ahead) > sizes[axis]
        : ahead < 0;
      while (position[node] !== position[to]) {
        const link = linkAt[node * ports + 2 * axis + (isDown ? 1 : 0)];
        tally.add(link, volume);
        node = links.to[link];
      }
    }
    return true;
  };
}

/** The links between two nodes, and the share of their traffic on each. */
interface Spread {
  readonly links: readonly number[];
  readonly shares: readonly number[];
}

const MOST_REMEMBERED_LINKS = 4_000_000;

function overShortestPaths(fabric: Fabric): Route {
  const nodes = fabric.forwards.length;
  const { up, down } = onlyCables(fabric);
  const known = new Map<number, Spread | undefined>();
  let remembered = 0;
  let split = new EvenSplit(fabric);

  const spreadOf = (from: number, to: number): Spread | undefined => {
    split.address(to, 1);
    if (split.sendFrom(from) !== undefined) {
      split = new EvenSplit(fabric);
      return undefined;
    }
    const { loads } = split;
    const links: number[] = [];
    for (let link = 0; link < loads.length; link++) if (loads[link] > 0) links.push(link);
    const shares = links.map((link) => loads[link]);
    for (const link of links) loads[link] = 0;
    remembered += links.length;
    return { links, shares };
  };

  return (source, target, volume, tally) => {
    if (source === target) return true;
    // Hosts with one cable share their switch's routes, which leaves far fewer to find.
    if (up[source] >= 0) tally.add(up[source], volume);
    if (down[target] >= 0) tally.add(down[target], volume);
    const from = up[source] >= 0 ? fabric.to[up[source]] : source;
    const to = down[target] >= 0 ? fabric.from[down[target]] : target;
    if (from === to) return true;
    if (!known.has(from * nodes + to)) {
      if (remembered > MOST_REMEMBERED_LINKS) {
        known.clear();
        remembered = 0;
      }
      known.set(from * nodes + to, spreadOf(from, to));
      tally.work += fabric.to.length;
    }
    const spread = known.get(from * nodes + to);
    spread?.links.forEach((link, index) => tally.add(link, volume * spread.shares[index]));
    return spread !== undefined;
  };
}

/** For a node that does not forward and has one cable, that cable's two links; else −1. */
function onlyCables({ from, to, outgoing, forwards }: Fabric): Record<"up" | "down", Int32Array> {
  const up = new Int32Array(forwards.length).fill(-1);
  const down = up.slice();
  const hangs = (node: number, on: number): boolean =>
    outgoing.starts[node + 1] - outgoing.starts[node] === 1 && !forwards[node] && forwards[on] > 0;
  for (let link = 0; link < from.length; link++) {
    if (hangs(from[link], to[link])) up[from[link]] = link;
    if (hangs(to[link], from[link])) down[to[link]] = link;
  }
  return { up, down };
}
