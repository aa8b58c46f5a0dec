import { compareNaturally } from "../../core/names";
import { closeUpLayout, type CloseUpRoom } from "../../network/layout/close-up";
import type { Layout } from "../../network/layout/layout";
import { linksOf } from "../../network/topology/find";
import type { Topology } from "../../network/topology/topology";
import type { Target } from "./target";

/** A part of a network to bring into view: named, with its cables whole and all else faded. */
export interface Focus {
  /** What it is about. These are named in bold. */
  readonly nodes: readonly number[];
  /** Each brings its whole cable, and the nodes at both ends. */
  readonly links: readonly number[];
  /** Whether its nodes may leave their places, if that makes room for their names. */
  readonly mayRearrange?: boolean;
  /** What to say of it over the picture. */
  readonly caption?: string;
}

/** A focus of fewer nodes has room where it is, and one of more would not fit a close-up. */
const [LEAST_IN_CLOSE_UP, MOST_IN_CLOSE_UP] = [11, 140];

/** Some nodes with their cables. */
export function neighbourhood(topology: Topology, nodes: readonly number[]): Focus {
  return { nodes, links: nodes.flatMap((node) => linksOf(topology, node)), mayRearrange: true };
}

/** A link with its two ends, or a node with its cables and those of its host's other adapters. */
export function focusOn(topology: Topology, { element, index }: Target): Focus {
  if (element === "links") return { nodes: [], links: [index] };
  return neighbourhood(topology, adaptersBeside(topology, index));
}

/** All the adapters of a node's host, or the node alone. */
export function adaptersBeside({ nodes }: Topology, node: number): number[] {
  const { host } = nodes[node];
  if (host === undefined) return [node];
  return nodes
    .flatMap((other, index) => (other.host === host ? index : []))
    .sort((a, b) => compareNaturally(nodes[a].name, nodes[b].name));
}

/** Its own nodes, and then the other ends of its links. */
export function nodesIn({ links: { from, to } }: Topology, { nodes, links }: Focus): number[] {
  return [...new Set([...nodes, ...links.flatMap((link) => [from[link], to[link]])])];
}

/** Both halves of each of its cables. */
export function linksIn({ links: { reverse } }: Topology, { links }: Focus): number[] {
  return [...new Set(links.flatMap((link) => [link, reverse[link]]))];
}

export function isInFocus(topology: Topology, focus: Focus, { element, index }: Target): boolean {
  return (element === "nodes" ? nodesIn : linksIn)(topology, focus).includes(index);
}

/** A layout of the focus alone, if it is too crowded where it stands and would be clear in one. */
export function closeUpOf(topology: Topology, focus: Focus, room: CloseUpRoom): Layout | undefined {
  if (!focus.mayRearrange || topology.grid) return undefined;
  const members = nodesIn(topology, focus);
  const subjects = new Set(focus.nodes);
  const isCrowded = members.length >= LEAST_IN_CLOSE_UP && members.length <= MOST_IN_CLOSE_UP;
  // A cable within a column would run through its nodes.
  const isAcross = focus.links.every((link) => !subjects.has(topology.links.to[link]));
  if (!isCrowded || !isAcross || focus.links.length === 0) return undefined;
  return closeUpLayout(topology, [...subjects], members.slice(subjects.size), room);
}
