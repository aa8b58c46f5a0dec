import { range } from "d3-array";
import type { Topology, TopologyNode } from "./topology";

/** The indices of the nodes that go by a name: several for a host with several adapters. */
export type NodeFinder = (name: string, device?: string) => readonly number[];

/**
 * Finds nodes by id, node or port GUID, name or host. Exact spellings come first, then any case, and then the
 * name without a port or domain, as in Prometheus's `Node7.example.org:9100`.
 */
export function nodeFinder({ nodes }: Pick<Topology, "nodes">): NodeFinder {
  const byId = lazyIndex(nodes, ({ id }) => [id]);
  const byName = lazyIndex(nodes, ({ name, host }) => [name, host]);
  const bySpelling = lazyIndex(nodes, ({ id, name, host, ports = [] }) =>
    [id, name, host, ...ports.map(({ guid }) => guid)].map((text) => text && plainSpelling(text)),
  );
  const byShortName = lazyIndex(nodes, ({ name, host }) => [withoutDomain(host ?? name)]);

  const find = (name: string): readonly number[] => {
    const exact = byId(name) ?? byName(name);
    if (exact) return exact;
    const address = plainSpelling(name).replace(/:\d{1,5}$/, "");
    const loose = bySpelling(plainSpelling(name)) ?? bySpelling(address);
    if (loose) return loose;
    // One side may lack the domain, but two different domains are two machines.
    const short = withoutDomain(address);
    return (short === undefined ? byShortName(address) : bySpelling(short)) ?? [];
  };
  return (name, device) => (device ? withDevice(nodes, find(name), device) : find(name));
}

/** The links that a node sends on, in the order of its ports. */
export function linksOf({ links: { starts } }: Topology, node: number): number[] {
  return range(starts[node], starts[node + 1]);
}

/** The link that a node sends on from a port, if that port has a cable. */
export function linkAt({ links }: Topology, node: number, port: string): number | undefined {
  for (let link = links.starts[node]; link < links.starts[node + 1]; link++) {
    if (links.portNames[links.port[link]] === port) return link;
  }
  return undefined;
}

/** `leaf3 [17] → spine0` */
export function describeLink({ nodes, links }: Topology, link: number): string {
  const port = links.portNames[links.port[link]];
  return `${nodes[links.from[link]].name} [${port}] → ${nodes[links.to[link]].name}`;
}

/** Built on first use, since most callers need one index and a site has 100,000 nodes. */
function lazyIndex(
  nodes: readonly TopologyNode[],
  keysOf: (node: TopologyNode) => (string | undefined)[],
): (key: string) => readonly number[] | undefined {
  let index: Map<string, number[]> | undefined;
  const build = (): Map<string, number[]> => {
    const built = new Map<string, number[]>();
    nodes.forEach((node, position) => {
      for (const key of keysOf(node)) {
        if (!key) continue;
        const found = built.get(key);
        if (!found) built.set(key, [position]);
        else if (found.at(-1) !== position) found.push(position);
      }
    });
    return built;
  };
  return (key) => (index ??= build()).get(key);
}

/** Lower case. A GUID loses its `0x` or `S-`, and the colons that sysfs writes. */
function plainSpelling(name: string): string {
  const lower = name.trim().toLowerCase();
  const guid = /^(?:0x|[shr]-)([\da-f]{12,16})$|^((?:[\da-f]{4}:?){3}[\da-f]{4})$/.exec(lower);
  if (!guid) return lower.replace(/, +/g, ",");
  return (guid.at(1) ?? guid[2]).replaceAll(":", "").padStart(16, "0");
}

/** Undefined if there is no domain, as in an IP address. */
function withoutDomain(name: string): string | undefined {
  return /^([^.\s]+)\.(?:\S*\.)?[a-z][^.\s]*$/.exec(name.toLowerCase())?.[1];
}

function withDevice(
  nodes: readonly TopologyNode[],
  found: readonly number[],
  device: string,
): readonly number[] {
  const named = (name: string): number[] =>
    found.filter((node) => nodes[node].device?.toLowerCase() === name);
  const exact = named(device.toLowerCase());
  if (exact.length > 0) return exact;
  // OFED describes a host's devices as HCA-1, HCA-2, … in alphabetical order. That is their order
  // by number only up to ten devices, since mlx5_10 comes before mlx5_2.
  const number = /^mlx\d_(\d)$/.exec(device)?.[1];
  const hasMany = found.some((node) => /^HCA-(?!10$)\d\d/.test(nodes[node].device ?? ""));
  const numbered = number === undefined || hasMany ? [] : named(`hca-${Number(number) + 1}`);
  return numbered.length > 0 ? numbered : found.filter((node) => nodes[node].device === undefined);
}
