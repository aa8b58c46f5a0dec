import type { Topology } from "./topology";

/** Where a cable is plugged in. */
export interface CableEnd {
  /** A switch's name, or that of an adapter's host. */
  readonly node: string;
  /** The adapter, such as `mlx5_0`. */
  readonly device?: string;
  /** Null for a missing cable whose port cannot be told. */
  readonly port: string | null;
  /** The node's id in the topology, which in InfiniBand is its GUID. */
  readonly id: string;
}

export type CableEnds = readonly [CableEnd, CableEnd];

/** The far end of a missing cable, where nothing tells what it led to. */
export const UNKNOWN_END: CableEnd = { node: "an unknown node", port: null, id: "" };

export function endAt({ nodes }: Topology, node: number, port: string | null): CableEnd {
  const { id, name, host, device } = nodes[node];
  return { node: host ?? name, ...(device !== undefined && { device }), port, id };
}

/** The sending end of a link, and then the other. */
export function endsOf(topology: Topology, link: number): CableEnds {
  const { from, port, portNames, reverse } = topology.links;
  const sender = (one: number): CableEnd => endAt(topology, from[one], portNames[port[one]]);
  return [sender(link), sender(reverse[link])];
}

/** `cn021 mlx5_0[1]` */
export function describeEnd({ node, device, port }: CableEnd): string {
  return `${node}${device === undefined ? "" : ` ${device}`}${port === null ? "" : `[${port}]`}`;
}

/** `leaf03[5] to cn021 mlx5_0[1]` */
export const describeCable = (ends: CableEnds): string => ends.map(describeEnd).join(" to ");
