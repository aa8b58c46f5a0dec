import type { Topology } from "../topology/topology";
import { layersFrom, neighboursOf } from "./graph";

export interface Tiers {
  /** 0 for hosts, 1 for leaf switches, and so on upwards. A satellite has its switch's. */
  readonly levels: Uint32Array;
  /** By switch, the devices drawn beside it: an aggregation node, or a spine's management host. */
  readonly satellites: ReadonlyMap<number, readonly number[]>;
}

/** A switch is no leaf if most switches next to it have this many times its hosts. */
const LEAF_RATIO = 4;
/** Switches further up share this tier, or a long chain of them would be a tower. */
export const TOP_LEVEL = 6;

/** Finds each switch's level from its distance to the hosts. */
export function tiersOf({ nodes, links }: Topology): Tiers {
  const isSwitch = (node: number): boolean => nodes[node].kind === "switch";
  const switchesAt = (node: number): Uint32Array => neighboursOf(links, node).filter(isSwitch);
  const switches = [...nodes.keys()].filter(isSwitch);
  const hosts = new Uint32Array(nodes.length);
  links.to.forEach((to, link) => (hosts[links.from[link]] += Number(nodes[to].kind === "host")));

  const leaves = switches.filter((node) => {
    const peers = switchesAt(node);
    const fuller = peers.filter((peer) => hosts[peer] >= LEAF_RATIO * hosts[node]);
    return hosts[node] > 0 && (fuller.length < 2 || 2 * fuller.length <= peers.length);
  });
  const levels = new Uint32Array(nodes.length);
  for (const node of switches) levels[node] = 1;
  layersFrom(leaves, switchesAt).forEach((layer, hops) => {
    for (const node of layer) levels[node] = Math.min(hops + 1, TOP_LEVEL);
  });

  const satellites = new Map<number, number[]>(switches.map((node) => [node, []]));
  nodes.forEach(({ kind }, node) => {
    const neighbours = neighboursOf(links, node);
    if (kind === "switch" || neighbours.length === 0 || !neighbours.every(isSwitch)) return;
    const isBeside =
      kind === "other" ? neighbours.length === 1 : neighbours.every((peer) => levels[peer] > 1);
    if (!isBeside) return;
    satellites.get(neighbours[0])?.push(node);
    levels[node] = levels[neighbours[0]];
  });
  return { levels, satellites };
}
