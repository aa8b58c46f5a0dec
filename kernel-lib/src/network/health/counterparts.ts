import { linkAt, linksOf } from "../topology/find";
import type { Topology, TopologyNode } from "../topology/topology";
import { hostOf } from "./hierarchy";

type KeysOf = (node: TopologyNode) => readonly string[];

/**
 * For each node of an earlier topology, the node that has its role now, or −1. LIDs are no help, as
 * a subnet manager may deal them out anew.
 */
export function counterpartsOf(before: Topology, now: Topology): Int32Array {
  const counterparts = new Int32Array(before.nodes.length).fill(-1);
  const unclaimed = new Set(now.nodes.keys());
  const pair = (old: number, node: number): void => {
    counterparts[old] = node;
    unclaimed.delete(node);
  };
  const unpaired = (): number[] => [...before.nodes.keys()].filter((old) => counterparts[old] < 0);
  const pairBy = (keysOf: KeysOf, fits: typeof mayReplace = () => true): void => {
    const holders = soleHolders(now, unclaimed, keysOf);
    for (const [key, old] of soleHolders(before, unpaired(), keysOf)) {
      const node = holders.get(key) ?? -1;
      const isFree = counterparts[old] === -1 && unclaimed.has(node);
      if (isFree && fits(before.nodes[old], now.nodes[node])) pair(old, node);
    }
  };
  const pairByPlace = (old: number): void => {
    const { to, reverse, port, portNames } = before.links;
    for (const link of linksOf(before, old)) {
      const neighbour = counterparts[to[link]];
      const there =
        neighbour < 0 ? undefined : linkAt(now, neighbour, portNames[port[reverse[link]]]);
      const node = there === undefined ? -1 : now.links.to[there];
      if (unclaimed.has(node) && mayReplace(before.nodes[old], now.nodes[node]))
        return pair(old, node);
    }
  };

  // Two hosts that have traded adapters are still cabled as they were, so a name can outrank a GUID.
  pairBy(({ id }) => [id], isSameHost);
  pairBy(idsOf, isSameHost);
  pairBy(({ name }) => [name], mayReplace);
  pairBy(idsOf);
  if (hasRealPorts(before) && hasRealPorts(now)) unpaired().forEach(pairByPlace);
  pairBy((node) => [hostOf(node)], mayReplace);
  return counterparts;
}

/** Some tools know an adapter by its own GUID, and others by that of a port. */
export function idsOf({ id, ports = [] }: TopologyNode): string[] {
  const ids = [id];
  for (const { guid } of ports) if (guid && guid !== id) ids.push(guid);
  return ids;
}

export function isSameHost(a: TopologyNode, b: TopologyNode): boolean {
  return a.host === undefined || b.host === undefined || a.host === b.host;
}

/** Where a file names no ports, they were numbered from 1 with none left out. */
export function hasRealPorts({ links, survey, grid }: Topology): boolean {
  const { from, port, portNames, starts, rates } = links;
  const isInvented = (code: number, link: number): boolean =>
    portNames[code] === `${link - starts[from[link]] + 1}`;
  return Boolean(survey ?? rates) || (!grid && !port.every(isInvented));
}

function mayReplace(old: TopologyNode, node: TopologyNode): boolean {
  return old.kind === node.kind && isSameHost(old, node);
}

/** The node that has each key, or −1 where several do. */
function soleHolders(
  { nodes }: Topology,
  some: Iterable<number>,
  keysOf: KeysOf,
): Map<string, number> {
  const holders = new Map<string, number>();
  for (const node of some) {
    for (const key of keysOf(nodes[node])) holders.set(key, holders.has(key) ? -1 : node);
  }
  return holders;
}
