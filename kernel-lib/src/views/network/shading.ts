import type { Frame } from "../../network/counters/frame";
import type { Layout } from "../../network/layout/layout";
import type { Topology } from "../../network/topology/topology";
import { toRgb } from "../shared/colour";
import { inksOf, type Theme } from "../shared/theme";
import { paintValues, word } from "./colours";
import type { ShownCounter } from "./derived-counters";
import type { Ends, NetworkLook } from "./look";
import { counterOf, scaleOf, type Element, type Scale } from "./scale";

export const ELEMENTS: readonly Element[] = ["nodes", "links"];

/** The counter on screen, and its two scales. */
export interface Shown {
  readonly counter?: ShownCounter;
  readonly nodes?: Scale;
  readonly links?: Scale;
}

export function shownOf(
  frame: Frame | undefined,
  look: NetworkLook,
  frames: readonly Frame[],
): Shown {
  const counter = counterOf(frame, look.counter);
  if (!counter) return {};
  const [nodes, links] = ELEMENTS.map((element) => scaleOf(counter, element, look, frames));
  return { counter, nodes, links };
}

/** Ways to see inside a dense machine. */
export interface Filters {
  /** An index into the layout's slicings, for both the plane and the spread. */
  readonly slicing: number;
  /** The only plane to show. */
  readonly plane?: number;
  /** From 0 to 1. */
  readonly spread: number;
  /** The only direction of links to show, as an index into the layout's; or none of them. */
  readonly direction?: number | "none";
  /** Values outside these are hidden. */
  readonly bounds: Readonly<Partial<Record<Element, Ends>>>;
}

export const NO_FILTERS: Filters = { slicing: 0, spread: 0, bounds: {} };

/** A word of `paintValues` for each node and link; `HIDDEN` for those that are filtered out. */
export type Shades = Readonly<Record<Element, Uint32Array>>;

export const HIDDEN = 0;

export function emptyShades({ nodes, links }: Topology): Shades {
  return { nodes: new Uint32Array(nodes.length), links: new Uint32Array(links.length) };
}

export function shade(into: Shades, topology: Topology, shown: Shown, theme: Theme): void {
  const inks = inksOf(theme);
  const { counter, nodes, links } = shown;
  if (counter && nodes) paintValues(into.nodes, { values: counter.nodes, scale: nodes }, theme);
  else {
    const [host, other] = [inks.accent, inks.point].map((ink) => word(toRgb(ink), 160));
    topology.nodes.forEach(({ kind }, node) => (into.nodes[node] = kind === "host" ? host : other));
  }
  if (counter?.links && links)
    paintValues(into.links, { values: counter.links, scale: links }, theme);
  else into.links.fill(word(toRgb(inks.hatch), 1));
}

export function hideFiltered(
  shades: Shades,
  { links }: Topology,
  layout: Layout,
  { counter }: Shown,
  { slicing, plane, direction, bounds }: Filters,
): void {
  const planeOf = layout.slicings.at(slicing)?.planeOf;
  if (planeOf && plane !== undefined) {
    for (let node = 0; node < planeOf.length; node++) {
      if (planeOf[node] === plane) continue;
      shades.nodes[node] = HIDDEN;
      shades.links.fill(HIDDEN, links.starts[node], links.starts[node + 1]);
    }
  }
  if (direction !== undefined) {
    for (let link = 0; link < links.length; link++) {
      if (layout.directionOf[link] !== direction) shades.links[link] = HIDDEN;
    }
  }
  for (const element of ELEMENTS) {
    const values = counter?.[element]?.values;
    const ends = bounds[element];
    if (!values || !ends) continue;
    const [words, low, high] = [shades[element], ...ends];
    for (let index = 0; index < values.length; index++) {
      if (!(values[index] >= low && values[index] <= high)) words[index] = HIDDEN;
    }
  }
}

/** The indices of the largest values that are not hidden, largest first. Scores go by size. */
export function hottest(shown: Shown, element: Element, shades: Shades, count: number): number[] {
  const values = shown.counter?.[element]?.values ?? new Float64Array(0);
  const isSigned = shown[element]?.isSigned ?? false;
  const words = shades[element];
  const top: { index: number; heat: number }[] = [];
  let threshold = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const heat = isSigned ? Math.abs(values[index]) : values[index];
    if (!(heat > threshold) || words[index] === HIDDEN) continue;
    top.splice(top.findLastIndex((entry) => entry.heat >= heat) + 1, 0, { index, heat });
    if (top.length > count) top.pop();
    if (top.length === count) threshold = top[count - 1].heat;
  }
  return top.map(({ index }) => index);
}
