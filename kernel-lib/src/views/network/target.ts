import type { Frame } from "../../network/counters/frame";
import { LONGEST_NAME, shortNames } from "../../network/layout/short-names";
import { describeLink } from "../../network/topology/find";
import { describeRate, type LinkRate } from "../../network/topology/rate";
import type { Topology } from "../../network/topology/topology";
import type { Details, Fact } from "../shared/details";
import { describeValue } from "./legend";
import type { Element } from "./scale";

/** A node or a link. */
export interface Target {
  readonly element: Element;
  readonly index: number;
}

const MOST_COUNTERS = 12;

export function nameOf(topology: Topology, { element, index }: Target): string {
  return element === "nodes" ? topology.nodes[index].name : describeLink(topology, index);
}

/** For a list. A link with long names has a line for each end, so that neither is cut. */
export function shortNameOf(topology: Topology, { element, index }: Target): string {
  const names = shortNames(topology);
  if (element === "nodes") return names[index];
  const { from, to, port, portNames } = topology.links;
  const ends = [`${names[from[index]]} [${portNames[port[index]]}]`, `→ ${names[to[index]]}`];
  return ends.join(ends.join(" ").length > LONGEST_NAME ? "\n" : " ");
}

/** The node itself, or the one that sends on the link. */
export function nodeOf({ links }: Topology, { element, index }: Target): number {
  return element === "nodes" ? index : links.from[index];
}

export function targetDetails(
  topology: Topology,
  frame: Frame | undefined,
  target: Target,
): Details {
  const { element, index } = target;
  const values = (frame?.counters ?? [])
    .filter((counter) => counter[element])
    .slice(0, MOST_COUNTERS)
    .map((counter): Fact => [counter.name, describeValue(counter[element], index, counter.unit)]);
  if (element === "links") {
    const rate = topology.links.rates?.[index];
    return { title: nameOf(topology, target), facts: rate ? [rateFact(rate), ...values] : values };
  }
  const { kind, id, name, group, device } = topology.nodes[index];
  const identity: Fact = [device === undefined ? kind : "adapter", id === name ? "" : id];
  const place: Fact[] = group === undefined ? [] : [["group", group]];
  return { title: name, facts: [identity, ...place, ...values] };
}

function rateFact(rate: LinkRate): Fact {
  return ["rate", `${describeRate(rate)}, ${Math.round((rate.bytesPerSecond * 8) / 1e9)} Gb/s`];
}
