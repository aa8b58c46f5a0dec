import type { Frame } from "../../network/counters/frame";
import { describeLink } from "../../network/topology/find";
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
  if (element === "links") return { title: nameOf(topology, target), facts: values };
  const { kind, id, name, group } = topology.nodes[index];
  const identity: Fact = [kind, id === name ? "" : id];
  const place: Fact[] = group === undefined ? [] : [["group", group]];
  return { title: name, facts: [identity, ...place, ...values] };
}
