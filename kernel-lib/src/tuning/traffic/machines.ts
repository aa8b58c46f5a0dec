import { FleetlensError, quote, type Place } from "../../core/error";
import { unknownName } from "../../core/names";
import { nodeFinder } from "../../network/topology/find";
import type { Topology } from "../../network/topology/topology";
import { sequence } from "./groups";

const known = new WeakMap<Topology, Uint32Array>();

/** For each node, the node that stands for its machine: itself, or its host's first adapter. */
export function machinesOf(topology: Topology): Uint32Array {
  let machines = known.get(topology);
  if (machines) return machines;
  const firstAdapters = new Map<string, number>();
  machines = sequence(topology.nodes.length).map((node) => {
    const { kind, host } = topology.nodes[node];
    if (topology.grid || kind !== "host" || host === undefined) return node;
    if (!firstAdapters.has(host)) firstAdapters.set(host, node);
    return firstAdapters.get(host) ?? node;
  });
  known.set(topology, machines);
  return machines;
}

/**
 * The machines that hold ranks by default. Where a fabric names its hosts, that leaves out adapters
 * with only a vendor's description, since no launcher could reach them.
 */
export function hostsOf(topology: Topology): Uint32Array {
  const { nodes } = topology;
  const hosts = machinesOf(topology).filter(
    (machine, node) => machine === node && nodes[node].kind === "host",
  );
  if (topology.grid || hosts.every((node) => nodes[node].host === undefined)) return hosts;
  return hosts.filter((node) => nodes[node].host !== undefined || !nodes[node].name.includes(" "));
}

export function hostName({ nodes }: Topology, node: number): string {
  return nodes[node].host ?? nodes[node].name;
}

/** Finds the one machine that goes by a name, or says why there is none. */
export function hostFinder(topology: Topology): (name: string, place?: Place) => number {
  const find = nodeFinder(topology);
  const machines = machinesOf(topology);
  return (name, place) => {
    const found = find(name);
    if (found.length === 0) {
      const names = Array.from(hostsOf(topology), (node) => hostName(topology, node));
      throw unknownName("host", name, names, place);
    }
    const hosts = found.filter((node) => topology.nodes[node].kind === "host");
    const distinct = new Set(hosts.map((node) => machines[node]));
    if (distinct.size === 1) return machines[hosts[0]];
    const cause =
      distinct.size === 0
        ? "is not a host, so it cannot hold ranks"
        : "is the name of several hosts. Give the id of one";
    throw new FleetlensError(`${quote(name)} ${cause}.`, place);
  };
}
