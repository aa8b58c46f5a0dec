import { nodeFinder } from "../topology/find";
import type { Topology } from "../topology/topology";
import { isComponent, isEthernet } from "./gauges";
import { isGuid } from "./port-counters";
import type { Reading } from "./source";

/** Where a reading belongs. */
export interface Placement {
  /** A reading of a whole host belongs to each of its adapters. None if nothing matches. */
  readonly nodes: readonly number[];
  /** False for a value of the node itself, or of a part of it that has no cable. */
  readonly isOfPort?: boolean;
  /** The link on which the port sends, if the topology has it. */
  readonly link?: number;
}

type Address = Pick<Reading, "node" | "device" | "port">;

/** `isGauge` is for a value such as a temperature. */
export function placer(topology: Topology): (address: Address, isGauge?: boolean) => Placement {
  let find: ReturnType<typeof nodeFinder> | undefined;
  return (address, isGauge = false) => {
    // Indexing the names of a large machine takes time, and arrays never need it.
    find ??= nodeFinder(topology);
    const { node, device, port } = address;
    if (!device && !port) return { nodes: find(node) };
    let nodes = device ? find(node, device) : find(node);
    if (device && !port && isComponent(device, isGauge)) {
      const isNamed = (index: number): boolean =>
        Boolean(topology.nodes[index].device) || namedLink(topology, index, address) !== undefined;
      if (!nodes.some(isNamed)) return { nodes: find(node) };
    }
    if (nodes.length === 0 && device && isGuid(device)) nodes = find(device);
    // The cable of an InfiniBand adapter does not carry what its host sends by Ethernet.
    if (nodes.length === 0 && device && isEthernet(device) && find(node).length === 1) {
      return { nodes: find(node), isOfPort: true };
    }
    if (nodes.length === 0) nodes = find(node).filter((index) => !topology.nodes[index].device);
    // One port's traffic cannot be shared out among several adapters.
    if (nodes.length !== 1) return { nodes: [] };
    const { starts } = topology.links;
    const isOnlyLink = starts[nodes[0] + 1] - starts[nodes[0]] === 1;
    const link = isOnlyLink ? starts[nodes[0]] : namedLink(topology, nodes[0], address);
    return { nodes, isOfPort: true, link };
  };
}

function namedLink({ links }: Topology, node: number, address: Address): number | undefined {
  const [first, end] = [links.starts[node], links.starts[node + 1]];
  const { device, port } = address;
  const names = device && port ? [`${device}/${port}`, `${device}:${port}`] : [];
  for (const name of [...names, port, device]) {
    if (!name) continue;
    for (let link = first; link < end; link++) {
      if (links.portNames[links.port[link]] === name) return link;
    }
  }
  return undefined;
}
