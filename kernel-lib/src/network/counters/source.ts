import type { Combination } from "./gauges";

/** One value of one counter, of a node or of one of its ports. */
export interface Reading {
  readonly counter: string;
  /** The node's id or name, or the host of an adapter. */
  readonly node: string;
  /** The adapter of that host, such as `mlx5_0`, or its interface, such as `eth0`. */
  readonly device?: string;
  readonly port?: string;
  /** "in" is what the port received, which belongs to the link that leads to it. Default: "out". */
  readonly direction?: "in" | "out";
  /** A bigint keeps the digits of a 64-bit total. */
  readonly value: number | bigint;
  /** Of the value as given. A total in "bytes" is shown in "bytes/s". */
  readonly unit?: string;
  /** A total, to be turned into a rate. */
  readonly cumulative?: boolean;
  /** The counter is stuck at its largest value. A total of 4294967295 needs no such mark. */
  readonly saturated?: boolean;
  /** How it joins other values on its node. By default they add up, but for gauges such as a temperature. */
  readonly combine?: Combination;
  /** When it was read, if not at the time of its sample. */
  readonly time?: number;
}

/** A counter's values in the order of the topology's nodes or links. NaN is missing. */
export interface CounterArrays {
  readonly unit?: string;
  readonly nodes?: ArrayLike<number>;
  readonly links?: ArrayLike<number>;
}

/** What a source, or the user, gives for one frame: named readings, arrays, or both. */
export interface Sample {
  /** Milliseconds since 1970. Default, in a live stream: now. */
  readonly time?: number;
  readonly label?: string;
  readonly readings?: readonly Reading[];
  readonly counters?: Readonly<Record<string, CounterArrays>>;
  /** Nodes whose exporter does not answer. */
  readonly down?: readonly { readonly node: string; readonly cause: string }[];
  readonly notes?: readonly string[];
  readonly synthetic?: boolean;
}

/** Where live counters come from. */
export interface CounterSource {
  /** For people; it holds no secret. */
  readonly name: string;
  /** The counters now. A failure makes the view stale, and the next call may mend that. */
  read(signal: AbortSignal): Promise<Sample>;
}
