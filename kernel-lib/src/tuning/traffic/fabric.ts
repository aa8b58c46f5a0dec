import type { Topology } from "../../network/topology/topology";
import { groupBy, type Groups } from "./groups";
import { machinesOf } from "./machines";

/** A topology as routes see it, with the adapters of each host joined into one node. */
export interface Fabric {
  /** The ends of each link. */
  readonly from: Uint32Array;
  readonly to: Uint32Array;
  /** The links that each node sends on. */
  readonly outgoing: Groups;
  /** 1 where a node passes on others' traffic. A host does only if it is cabled to another. */
  readonly forwards: Uint8Array;
}

const known = new WeakMap<Topology, Fabric>();

export function fabricOf(topology: Topology): Fabric {
  let fabric = known.get(topology);
  if (fabric) return fabric;
  const { nodes, links } = topology;
  const machines = machinesOf(topology);
  const [from, to] = [links.from, links.to].map((ends) => ends.map((node) => machines[node]));
  const forwards = Uint8Array.from(nodes, ({ kind }) => Number(kind !== "host"));
  from.forEach((node, link) => {
    if (to[link] !== node && nodes[to[link]].kind === "host") forwards[node] = 1;
  });
  fabric = { from, to, outgoing: groupBy(from, nodes.length), forwards };
  known.set(topology, fabric);
  return fabric;
}
