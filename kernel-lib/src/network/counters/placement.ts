import { nodeFinder } from "../topology/find";
import type { Topology } from "../topology/topology";
import type { Reading } from "./source";

/** Where a reading belongs. */
export interface Placement {
  /** A reading of a whole host belongs to each of its adapters. None if nothing matches. */
  readonly nodes: readonly number[];
  /** The link on which the port sends, if the topology has it. */
  readonly link?: number;
}

type Address = Pick<Reading, "node" | "device" | "port">;

export function isOfPort({ device, port }: Address): boolean {
  return Boolean(device) || Boolean(port);
}

export function placer(topology: Topology): (address: Address) => Placement {
  let find: ReturnType<typeof nodeFinder> | undefined;
  return (address) => {
    // Indexing the names of a large machine takes time, and arrays never need it.
    find ??= nodeFinder(topology);
    const { node, device } = address;
    if (!isOfPort(address)) return { nodes: find(node) };
    let nodes = device ? find(node, device) : find(node);
    if (nodes.length === 0) nodes = find(node).filter((index) => !topology.nodes[index].device);
    // One port's traffic cannot be shared out among several adapters.
    if (nodes.length !== 1) return { nodes: [] };
    return { nodes, link: linkOfPort(topology, nodes[0], address) };
  };
}

function linkOfPort({ links }: Topology, node: number, address: Address): number | undefined {
  const [first, end] = [links.starts[node], links.starts[node + 1]];
  if (end - first === 1) return first;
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
