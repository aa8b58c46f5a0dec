import { objectWith } from "../../core/arguments";
import { FleetlensError, quote } from "../../core/error";
import type { Rule } from "../../core/options";
import type { Topology } from "../topology/topology";

/** The forwarding tables of a fabric's switches, fitted to one topology. */
export interface Routes {
  readonly name: string;
  /** For each node that has a table, the port on which it sends to each address. */
  readonly tables: readonly (Uint8Array | undefined)[];
  /**
   * For each link that leads to an adapter, the address of the port there; otherwise 0. An address
   * is a place in the tables, and not a LID, since LIDs can change from one file to the next.
   */
  readonly addresses: Uint32Array;
  /** What was odd in the input, without being wrong enough to stop. */
  readonly warnings: readonly string[];
}

/** In a table: the switch has no entry for this address. */
export const NO_PORT = 255;
/** In a table: the file does not tell what the switch does with this address. */
export const UNREAD = 254;

/** Why a path ends early. "no-table" is a gap in the file, and the others are faults of the fabric. */
export type PathBreak = "loop" | "no-entry" | "dead-port" | "wrong-host" | "no-table";

export interface Path {
  /** In order, as far as the path goes. */
  readonly links: readonly number[];
  readonly broken?: PathBreak;
}

/** Numbers the adapters' cabled ports from 1. */
export function addressesOf({ nodes, links }: Topology): Uint32Array {
  let count = 0;
  const addresses = new Uint32Array(links.length);
  links.from.forEach((node, link) => {
    if (nodes[node].kind !== "switch") addresses[links.reverse[link]] = ++count;
  });
  return addresses;
}

export const someRoutes: Rule = objectWith(
  "what await readRoutes(topology, file) gives",
  "tables",
  "addresses",
);

/** Tables go by the indices of nodes and links, which mean nothing in another topology. */
export function checkRoutesFit(topology: Topology, { name, tables, addresses }: Routes): void {
  const { nodes, links } = topology;
  const fits =
    tables.length === nodes.length &&
    addresses.length === links.length &&
    addressesOf(topology).every((address, link) => address === addresses[link]);
  if (fits) return;
  throw new FleetlensError(
    `The routes of ${quote(name)} were read for another topology than ${quote(topology.name)}. ` +
      "Call readRoutes with this one.",
  );
}
