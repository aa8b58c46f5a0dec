import { group } from "d3-array";
import type { Links, Topology } from "../topology/topology";
import { fanRadius } from "./ground";
import type { Layout } from "./layout";

type Cables = Pick<Layout, "isStub" | "bends" | "directions" | "directionOf">;

const DIRECTIONS = ["up", "down", "across", "between groups"];
const [UP, DOWN, ACROSS, BETWEEN_GROUPS] = [0, 1, 2, 3];
const PARALLEL_GAP = 0.3;
/** The angle, in radians, over which a node's stubs up or down are spread. */
const FAN = 2.3;

/** The links of a switched network. Those for which `isCut` holds become fans of stubs. */
export function routeCables(
  topology: Topology,
  levels: Uint32Array,
  { positions, sizes }: Pick<Layout, "positions" | "sizes">,
  isCut: (from: number, to: number) => boolean,
): Cables {
  const { nodes, links } = topology;
  const { from, to, starts } = links;
  const directionOf = new Uint8Array(links.length).map((_, link) => {
    const node = from[link];
    const rise = levels[to[link]] - levels[node];
    if (rise !== 0) return rise > 0 ? UP : DOWN;
    const [own, other] = [nodes[node].group, nodes[to[link]].group];
    return own === other || own === undefined || other === undefined ? ACROSS : BETWEEN_GROUPS;
  });
  const isStub = directionOf.map((_, link) =>
    Number(from[link] === to[link] || isCut(from[link], to[link])),
  );
  const bends = new Float32Array(3 * links.length);

  const fanOut = (node: number, stubs: readonly number[], isDown: boolean): void => {
    const reach = sizes[node] * (nodes[node].kind === "switch" ? fanRadius(topology, node) : 1.15);
    stubs.forEach((link, index) => {
      const angle = FAN * ((index + 0.5) / stubs.length - 0.5);
      bends.set([reach * Math.sin(angle), reach * Math.cos(angle) * (isDown ? -1 : 1)], 3 * link);
    });
  };
  const lastSender = new Int32Array(nodes.length).fill(-1);
  nodes.forEach((_, node) => {
    const [up, down, whole]: number[][] = [[], [], []];
    let hasParallel = false;
    for (let link = starts[node]; link < starts[node + 1]; link++) {
      if (isStub[link]) (directionOf[link] === DOWN ? down : up).push(link);
      else if (to[link] > node) {
        whole.push(link);
        hasParallel ||= lastSender[to[link]] === node;
        lastSender[to[link]] = node;
      }
    }
    fanOut(node, up, false);
    fanOut(node, down, true);
    if (!hasParallel) return;
    for (const parallel of group(whole, (link) => to[link]).values())
      separate(links, positions, parallel, bends);
  });

  const used = [...DIRECTIONS.keys()].filter((direction) => directionOf.includes(direction));
  return {
    isStub,
    bends,
    directions: used.map((direction) => DIRECTIONS[direction]),
    directionOf: directionOf.map((direction) => used.indexOf(direction)),
  };
}

/** The same cables, but those of some links run from end to end where they were stubs. */
export function withWholeCables(
  links: Links,
  layout: Layout,
  whole: readonly number[],
): Pick<Layout, "isStub" | "bends"> {
  const { from, to, reverse } = links;
  const [isStub, bends] = [layout.isStub.slice(), layout.bends.slice()];
  const cables = new Set(whole.map((link) => (from[link] < to[link] ? link : reverse[link])));
  const cut = [...cables].filter((link) => isStub[link] && from[link] !== to[link]);
  for (const link of cut) isStub[link] = isStub[reverse[link]] = 0;
  for (const parallel of group(cut, (link) => `${from[link]} ${to[link]}`).values())
    separate(links, layout.positions, parallel, bends);
  return { isStub, bends };
}

/** Bends apart the links from one node to another, and the halves that meet them alike. */
function separate(
  { from, to, reverse }: Links,
  positions: Float32Array,
  parallel: readonly number[],
  bends: Float32Array,
): void {
  const [node, peer] = [from[parallel[0]], to[parallel[0]]];
  const [x, y, z] = [0, 1, 2].map(
    (axis) => positions[3 * peer + axis] - positions[3 * node + axis],
  );
  const facing = Math.hypot(x, y);
  const [sideX, sideY] = facing > 0 ? [y / facing, -x / facing] : [1, 0];
  const gap = Math.min(PARALLEL_GAP, Math.hypot(x, y, z) / 2 / parallel.length);
  parallel.forEach((link, index) => {
    const offset = gap * (index - (parallel.length - 1) / 2);
    for (const half of [link, reverse[link]]) bends.set([offset * sideX, offset * sideY], 3 * half);
  });
}
