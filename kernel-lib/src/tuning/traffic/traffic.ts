import type { Routes } from "../../network/routes/routes";
import type { Topology } from "../../network/topology/topology";

export const MODEL_LABEL = "A model of link load, not a prediction of run time";

/** Who sends how much to whom, by rank, as columns with a row per ordered pair. */
export interface Traffic {
  readonly name: string;
  /** "messages" for a pattern, "bytes" for a measured matrix. */
  readonly unit: string;
  readonly ranks: number;
  readonly source: Uint32Array;
  readonly target: Uint32Array;
  readonly volume: Float64Array;
  /** What each rank sends to every other, on top of the rows, which all-to-all would swamp. */
  readonly toAll: number;
  /** The grid that the ranks form, first axis fastest, where the pattern has one. */
  readonly grid?: readonly number[];
  /** True for a pattern, as opposed to a measurement. */
  readonly synthetic: boolean;
  /** What was odd in a file, without being wrong enough to stop. */
  readonly warnings?: readonly string[];
}

export interface JobOptions {
  /** Default: the fewest that fit the ranks. */
  readonly ranksPerNode?: number;
  /** The allocation, as names or a hostlist. Default: every host. */
  readonly nodes?: string | readonly string[];
  /**
   * On a torus or mesh, an order of its axes such as "xyz" (the default) or "zyx". "shortest"
   * splits traffic evenly over all shortest paths, and is the default on other graphs. With
   * `routes`, the default is "tables".
   */
  readonly routing?: string;
  /** The switches' forwarding tables, from `readRoutes`. */
  readonly routes?: Routes;
}

/** An application on a machine: everything but where its ranks sit. */
export interface Job {
  readonly topology: Topology;
  readonly traffic: Traffic;
  /** The nodes that may hold ranks, as indices, in the order that the default mapping fills them. */
  readonly allocation: Uint32Array;
  readonly ranksPerNode: number;
  readonly routing: string;
  readonly routes?: Routes;
}

export interface Mapping {
  readonly name: string;
  /** Each rank's node, as an index into the topology's nodes. */
  readonly nodeOf: Uint32Array;
}

export interface Loads {
  readonly unit: string;
  /** What each link carries, in the topology's order. */
  readonly links: Float64Array;
  readonly maxLinkLoad: number;
  /** The index of a link that carries `maxLinkLoad`; −1 if nothing leaves a node. */
  readonly busiestLink: number;
  /** Weighted by volume. Ranks that share a node are 0 hops apart. */
  readonly meanHops: number;
  /** The sum of volume × hops. */
  readonly hopBytes: number;
  /** "tables" if the paths are the switches' own, and otherwise the name of the model. */
  readonly routing: string;
  readonly synthetic: boolean;
}
