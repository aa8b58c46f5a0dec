import type { Topology } from "../../network/topology/topology";
import { toRgb } from "../shared/colour";
import type { Theme } from "../shared/theme";
import { linksIn, nodesIn, type Focus } from "./focus";
import { ELEMENTS, emptyShades, HIDDEN, shade, type Shades, type Shown } from "./shading";

/** The emphasis of what is out of focus. */
export const FADED = 1;
/** What is in focus is never drawn small, however quiet it is. */
export const LEAST_IN_FOCUS = 150;
/** How much of its colour a faded node keeps. */
const TRACE = 0.2;

export const isFaded = (word: number): boolean => word >>> 24 === FADED;

/** Fades the nodes outside a focus and hides the links. What is in it shows through any filter. */
export function spotlight(
  shades: Shades,
  topology: Topology,
  focus: Focus,
  shown: Shown,
  theme: Theme,
): void {
  const members = { nodes: nodesIn(topology, focus), links: linksIn(topology, focus) };
  let unfiltered: Shades | undefined;
  const lit = ELEMENTS.map((element) =>
    members[element].map((index) => {
      if (shades[element][index] !== HIDDEN) return shades[element][index];
      if (!unfiltered) shade((unfiltered = emptyShades(topology)), topology, shown, theme);
      return unfiltered[element][index];
    }),
  );

  shades.links.fill(HIDDEN);
  fade(shades.nodes, theme);
  ELEMENTS.forEach((element, kind) =>
    members[element].forEach((index, rank) => {
      const word = lit[kind][rank];
      shades[element][index] = (word & 0xffffff) | (Math.max(word >>> 24, LEAST_IN_FOCUS) << 24);
    }),
  );
}

function fade(words: Uint32Array, theme: Theme): void {
  const page = toRgb(theme.background);
  const bytes = new Uint8Array(words.buffer);
  for (let at = 0; at < bytes.length; at += 4) {
    if (bytes[at + 3] === HIDDEN) continue;
    for (let channel = 0; channel < 3; channel++)
      bytes[at + channel] = page[channel] + TRACE * (bytes[at + channel] - page[channel]);
    bytes[at + 3] = FADED;
  }
}
