import { checkArgument, objectWith } from "../core/arguments";
import { countOf, formatCount } from "../core/format";
import { rule, type Rule } from "../core/options";
import { anIncident, type Incident } from "../fleet/incidents/incident";
import { aTopology, type Topology } from "../network/topology/topology";
import { inRows } from "./locate-in-rows";
import { inTopology } from "./locate-in-topology";
import type { Holder } from "./locate-site";

/** The smallest part of a site that holds an incident's nodes. */
export interface Location {
  /** Such as "chassis", "rack", "group" or "switch". */
  readonly kind: string;
  readonly name: string;
  /** How many nodes it holds in all. */
  readonly size: number;
  /** Whether it holds the incident's nodes and no others. */
  readonly exact: boolean;
  /** Such as "all 4 nodes of chassis 4, and no others". */
  readonly description: string;
}

const someNodes = objectWith(anIncident.expected, "cluster", "nodes");
export const aSite: Rule = rule(
  "a topology or rows of locations after the incident",
  (site) => Array.isArray(site) || aTopology.accepts(site),
);

/**
 * Where an incident is, in a topology or in rows such as `{ node: "13", chassis: 4, rack: "B" }`.
 * Undefined if no one part holds its nodes, or if none of them is known there.
 */
export function locate(
  incident: Pick<Incident, "cluster" | "nodes">,
  site: Topology | readonly object[],
): Location | undefined {
  checkArgument("locate", incident, someNodes);
  checkArgument("locate", site, aSite);
  const nodes = [...new Set(incident.nodes)].map((node) => ({ cluster: incident.cluster, node }));
  const { found, lacking, holders } =
    "links" in site ? inTopology(site, nodes) : inRows(site, nodes);
  const holder = [...holders].sort((a, b) => a.size - b.size).at(0);
  if (!holder) return undefined;
  const { kind, name, size } = holder;
  const exact = found === size && lacking === 0;
  const rest = lacking > 0 ? `, and ${countOf(lacking, "node")} whose place is not known` : "";
  const description = shareOf(holder, found) + (exact ? ", and no others" : rest);
  return { kind, name, size, exact, description };
}

function shareOf({ size, phrase }: Holder, found: number): string {
  if (found < size) return `${formatCount(found)} of the ${countOf(size, "node")} ${phrase}`;
  if (size === 1) return `the only node ${phrase}`;
  return `${size === 2 ? "both" : `all ${formatCount(size)}`} nodes ${phrase}`;
}
