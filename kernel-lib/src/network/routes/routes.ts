/** The forwarding tables of a fabric's switches, fitted to one topology. */
export interface Routes {
  readonly name: string;
  /** For each node that has a table, the port on which it sends to each address, or `NO_PORT`. */
  readonly tables: readonly (Uint8Array | undefined)[];
  /** For each link that leads to an adapter, the address (LID) of the port there; otherwise 0. */
  readonly addresses: Uint32Array;
  /** What was odd in the input, without being wrong enough to stop. */
  readonly warnings: readonly string[];
}

export const NO_PORT = 255;

/** Why a path ends early. "no-table" is a gap in the file, and the others are faults of the fabric. */
export type PathBreak = "loop" | "no-entry" | "dead-port" | "wrong-host" | "no-table";

export interface Path {
  /** In order, as far as the path goes. */
  readonly links: readonly number[];
  readonly broken?: PathBreak;
}
