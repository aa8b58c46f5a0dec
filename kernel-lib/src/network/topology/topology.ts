import { objectWith } from "../../core/arguments";
import type { Rule } from "../../core/options";
import type { LinkRate } from "./rate";
import type { Survey } from "./survey";

/** An "other" node is neither a host nor a switch: a router, say, or an aggregation node. */
export type NodeKind = "host" | "switch" | "other";

export interface TopologyNode {
  /** Unique, as a GUID is where descriptions repeat. */
  readonly id: string;
  readonly kind: NodeKind;
  /** What people call it. */
  readonly name: string;
  /** For one adapter of a machine: that machine, and the adapter's name there (`mlx5_0`). */
  readonly host?: string;
  readonly device?: string;
  /** The rack, block, pod or dragonfly group that holds it. */
  readonly group?: string;
  /** Its InfiniBand addresses, by which `perfquery` names it. */
  readonly lids?: readonly number[];
  /** The addresses of each cabled port of an InfiniBand adapter. */
  readonly ports?: readonly AdapterPort[];
}

export interface AdapterPort {
  readonly port: string;
  /** Spelled as ids are: `0x` and 16 digits. */
  readonly guid?: string;
  readonly lid?: number;
}

/**
 * Links as columns. A link is one direction of a cable, and belongs to the port that sends on it.
 * They are grouped by `from`, in the order of the nodes.
 */
export interface Links {
  readonly length: number;
  /** Indices of nodes. */
  readonly from: Uint32Array;
  readonly to: Uint32Array;
  /** The sending port's name, as an index into `portNames`. */
  readonly port: Uint32Array;
  readonly portNames: readonly string[];
  /** The link that goes the other way on the same cable. */
  readonly reverse: Uint32Array;
  /** The links of node i are those from `starts[i]` up to, not including, `starts[i + 1]`. */
  readonly starts: Uint32Array;
  /** Each link's width and speed, where the file gives them. */
  readonly rates?: readonly (LinkRate | undefined)[];
}

/**
 * The shape of a torus or mesh. Nodes are in order with the first axis varying fastest, and each
 * has the ports `+x`, `-x`, `+y`, … (`+a`, `-a`, … past three axes) that lead somewhere.
 */
export interface Grid {
  readonly sizes: readonly number[];
  readonly wraps: boolean;
}

export type TopologyKind = "torus" | "mesh" | "fat-tree" | "dragonfly" | "racks" | "graph";

/** A machine's network. */
export interface Topology {
  readonly name: string;
  readonly kind: TopologyKind;
  readonly nodes: readonly TopologyNode[];
  readonly links: Links;
  readonly grid?: Grid;
  /** For the output of ibnetdiscover or iblinkinfo. */
  readonly survey?: Survey;
  /** The cabling of `demoFabric`, whose faults are made up. */
  readonly synthetic?: boolean;
  /** What was odd in the input, without being wrong enough to stop. */
  readonly warnings: readonly string[];
}

/** A pair of links. Its ends are indices of nodes. */
export interface Cable {
  readonly from: number;
  readonly to: number;
  readonly fromPort: string;
  readonly toPort: string;
  readonly rate?: LinkRate;
}

export function* cablesOf({ links }: Topology): Generator<Cable> {
  const portOf = (link: number): string => links.portNames[links.port[link]];
  for (const [link, reverse] of links.reverse.entries()) {
    if (reverse < link) continue;
    const [from, to] = [links.from[link], links.to[link]];
    const rate = links.rates?.[link];
    yield { from, to, fromPort: portOf(link), toPort: portOf(reverse), ...(rate && { rate }) };
  }
}

export const aTopology: Rule = objectWith(
  "a topology first, such as torus([8, 8, 8]) or await readTopology(file) gives",
  "nodes",
  "links",
  "kind",
);
