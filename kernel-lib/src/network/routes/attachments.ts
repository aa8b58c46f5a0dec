import { nodeFinder } from "../topology/find";
import type { Topology } from "../topology/topology";

/** One way from a host into the network. */
export interface Attachment {
  /** The same on hosts that are built alike: the adapter's name and the port. */
  readonly rail: string;
  /** The first node that passes the traffic on, which in a torus is the host itself. */
  readonly entry: number;
  /** The link to that node; −1 if there is none to cross. */
  readonly up: number;
}

/** 1 for each node that passes on others' traffic. A host does only if it is cabled to another. */
export function relaysOf({ nodes, links }: Topology): Uint8Array {
  const relays = Uint8Array.from(nodes, ({ kind }) => Number(kind !== "host"));
  links.from.forEach((node, link) => {
    if (nodes[links.to[link]].kind === "host") relays[node] = 1;
  });
  return relays;
}

/** Finds the adapters of the one host that goes by a name. A switch, or an ambiguous name, has none. */
export function adapterFinder(topology: Topology): (name: string) => number[] {
  const { nodes } = topology;
  const find = nodeFinder(topology);
  return (name) => {
    const adapters = find(name).filter((node) => nodes[node].kind === "host");
    const machines = new Set(adapters.map((node) => nodes[node].host ?? node));
    return machines.size === 1 ? adapters : [];
  };
}

export function attachmentsOf(
  { nodes, links }: Topology,
  relays: Uint8Array,
  adapters: readonly number[],
): Attachment[] {
  return adapters.flatMap((node) => {
    const { device = "" } = nodes[node];
    if (relays[node]) return { rail: device, entry: node, up: -1 };
    const first = links.starts[node];
    return Array.from(links.to.subarray(first, links.starts[node + 1]), (entry, index) => ({
      rail: `${device}/${links.portNames[links.port[first + index]]}`,
      entry,
      up: first + index,
    }));
  });
}

/** MPI and NCCL send rail to rail: to the adapter of the same name, or else the same position. */
export function sameRail(rail: string, position: number, host: readonly Attachment[]): Attachment {
  return host.find((other) => other.rail === rail) ?? host[position % host.length];
}
