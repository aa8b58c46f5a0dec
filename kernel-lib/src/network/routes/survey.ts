import { group } from "d3-array";
import { partsOf } from "../topology/structure";
import type { Topology } from "../topology/topology";
import { stepper } from "./follow";
import type { PathBreak, Routes } from "./routes";

/** The paths to one port that end early in the same way, at the same switch. */
export interface Breakdown {
  readonly cause: PathBreak;
  /** Where they end; for a loop, its lowest switch. */
  readonly node: number;
  /** The first link of one of them. */
  readonly first: number;
  readonly paths: number;
}

export interface Survey {
  /** From each cabled port of a host to each other one that cables join it to. */
  readonly paths: number;
  /** 1 for each link that some of them cross. */
  readonly crossed: Uint8Array;
}

/** Hears of the port at the end of `last`, and of how many switches have hosts that send to it. */
export type BreakListener = (last: number, breakdowns: Breakdown[], leaves: number) => void;

const ARRIVES = -1;
const UNDER_WAY = -2;

/**
 * Follows every path between hosts, or between the adapters `among`, and no entry that no such path
 * takes. Paths to one port merge for good where they meet, so each entry is looked at once at most.
 */
export function survey(
  topology: Topology,
  routes: Routes,
  onBreak: BreakListener,
  among?: ReadonlySet<number>,
): Survey {
  const { nodes, links } = topology;
  const step = stepper(topology, routes);
  const crossed = new Uint8Array(links.length);
  /** For each node: the last destination that it was asked about, and what came of that. */
  const askedOf = new Int32Array(nodes.length).fill(-1);
  const outcomes = new Int32Array(nodes.length);
  const trail = new Int32Array(nodes.length);
  let ends: { cause: PathBreak; node: number; first: number; paths: number }[] = [];

  /** An index into `ends`, or `ARRIVES`. */
  const outcomeFrom = (leaf: number, last: number): number => {
    let [node, length, outcome] = [leaf, 0, UNDER_WAY];
    while (outcome === UNDER_WAY && askedOf[node] !== last) {
      askedOf[node] = last;
      outcomes[node] = UNDER_WAY;
      trail[length++] = node;
      const link = step(node, last);
      if (typeof link === "string") {
        outcome = ends.push({ cause: link, node, first: -1, paths: 0 }) - 1;
      } else {
        crossed[link] = 1;
        if (link === last) outcome = ARRIVES;
        node = links.to[link];
      }
    }
    if (outcome === UNDER_WAY) outcome = outcomes[node];
    if (outcome === UNDER_WAY) {
      const lowest = Math.min(...trail.subarray(trail.indexOf(node), length));
      outcome = ends.push({ cause: "loop", node: lowest, first: -1, paths: 0 }) - 1;
    }
    while (length > 0) outcomes[trail[--length]] = outcome;
    return outcome;
  };

  let paths = 0;
  for (const ups of hostLinksByPart(topology, among)) {
    const leaves = [...group(ups, (up) => links.to[up])];
    paths += ups.length * (ups.length - 1);
    for (const own of ups) {
      const last = links.reverse[own];
      crossed[own] = 1;
      for (const [leaf, senders] of leaves) {
        const count = senders.length - Number(leaf === links.to[own]);
        const outcome = count > 0 ? outcomeFrom(leaf, last) : ARRIVES;
        if (outcome === ARRIVES) continue;
        ends[outcome].paths += count;
        if (ends[outcome].first < 0) ends[outcome].first = senders[Number(senders[0] === own)];
      }
      if (ends.length === 0) continue;
      onBreak(last, ends, leaves.length);
      ends = [];
    }
  }
  return { paths, crossed };
}

/** The links from hosts to switches, for each subnet. An adapter does not join two of them. */
function hostLinksByPart(topology: Topology, among?: ReadonlySet<number>): number[][] {
  const { nodes, links } = topology;
  const isSwitch = (node: number): boolean => nodes[node].kind === "switch";
  const isSender = (node: number): boolean => among?.has(node) ?? nodes[node].kind === "host";
  const trunksOnly = links.to.map((to, link) => (isSwitch(to) ? to : links.from[link]));
  const partOf = new Int32Array(nodes.length);
  partsOf({ ...topology, links: { ...links, to: trunksOnly } }).forEach((part, index) => {
    for (const node of part) partOf[node] = index;
  });
  const ups = [...links.from.keys()].filter(
    (link) => isSender(links.from[link]) && isSwitch(links.to[link]),
  );
  return [...group(ups, (up) => partOf[links.to[up]]).values()];
}
