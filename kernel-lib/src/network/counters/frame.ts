/** Why a node or a link has no value. */
export const Gap = {
  /** Nothing was reported. */
  missing: 0,
  /** Its exporter does not answer. */
  stale: 1,
  /** The counter is stuck at its largest value. */
  saturated: 2,
  /** The counter wrapped around to a negative value. */
  overflow: 3,
  /** The counter restarted, so this interval has no rate. */
  reset: 4,
} as const;

/** A value for each node, or for each link, in the topology's order. */
export interface Values {
  /** NaN where there is none. */
  readonly values: Float64Array;
  /** Where `values` is NaN: 0 or absent for missing, 1 stale, 2 saturated, 3 overflow, 4 reset. */
  readonly gaps?: Uint8Array;
}

export interface Counter {
  readonly name: string;
  /** Such as "packets/s"; empty when unknown. */
  readonly unit: string;
  /** For a counter of ports, the sum over each node's ports. */
  readonly nodes: Values;
  readonly links?: Values;
  /** Makes it a signed score, coloured from −limit to +limit around a quiet zero. */
  readonly limit?: number;
}

/** The counters of a whole network at one moment. */
export interface Frame {
  /** Milliseconds since 1970, UTC. Absent where frames only have an order. */
  readonly time?: number;
  /** Such as a region of the code. */
  readonly label?: string;
  readonly counters: readonly Counter[];
  /** True for simulated counters, which every view then labels. */
  readonly synthetic?: boolean;
  /** Sentences on what is stale and why, and on series that match no node. */
  readonly notes?: readonly string[];
}
