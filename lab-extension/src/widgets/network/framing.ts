import { Vector3 } from "three";
import { nodesIn, type Geometry, type Label } from "../../../../kernel-lib/src/browser";
import type { Outline } from "./camera";
import type { Staging } from "./staging";

/** Pixels for two lines of names, and for the bar over a focus. */
const [LINES, BAR] = [34, 34];
const EDGE = 10;
/** Pixels for a name that is centred on a node at the edge. */
const HALF_NAME = 70;

/** All that is staged, with room for its labels. */
export function wholeOutline(staging: Staging, widthOf: (label: Label) => number): Outline {
  const { geometry, labels, only, isCloseUp } = staging;
  const outline = outlineOf(geometry, only ?? [...geometry.layout.sizes.keys()], labels);
  const names = labels.filter((label) => "side" in label);
  const [left, right] = ["left", "right"].map(
    (side) => EDGE + Math.max(0, ...names.filter((name) => name.side === side).map(widthOf)),
  );
  const lines = names.length > 0 ? LINES : EDGE;
  const [top, bottom] = isCloseUp ? [BAR, EDGE] : [lines, lines];
  return { ...outline, padding: { left, right, top, bottom } };
}

/** A focus, where it stands in the machine. */
export function focusOutline({ topology, geometry, labels, focus }: Staging): Outline {
  const { nodes = [], links = [] } = focus ?? {};
  const { isStub } = geometry.layout;
  // The far end of a torus's stub is named at its tip, and may be a whole machine away.
  const near = topology.grid ? links.filter((link) => !isStub[link]) : links;
  const senders = links.map((link) => topology.links.from[link]);
  const held = nodesIn(topology, { nodes: [...nodes, ...senders], links: near });
  const isOneLink = nodes.length === 0 && links.length === 1;
  const end = (at: number): Vector3 =>
    new Vector3().fromArray(geometry.segments, 6 * links[0] + at);
  const lone = nodes.length === 1 ? placeOf(geometry, nodes[0]) : undefined;
  return {
    ...outlineOf(geometry, held, labels),
    padding: { left: HALF_NAME, right: HALF_NAME, top: BAR + LINES, bottom: BAR + LINES },
    subject: isOneLink ? end(0).lerp(end(3), 0.5) : lone,
  };
}

/** No two nodes are further apart than this. */
export function reachOf({ positions }: Geometry): number {
  return 4 * positions.reduce((most, at) => (Math.abs(at) > most ? Math.abs(at) : most), 0);
}

function outlineOf(
  geometry: Geometry,
  nodes: readonly number[],
  labels: readonly Label[],
): Omit<Outline, "padding"> {
  const axes = labels.flatMap((label) =>
    "offset" in label ? placeOf(geometry, label.node).add(new Vector3(...label.offset)) : [],
  );
  return {
    points: [...nodes.map((node) => placeOf(geometry, node)), ...axes],
    nodeSize: nodes.reduce((most, node) => Math.max(most, geometry.layout.sizes[node]), 0),
  };
}

const placeOf = ({ positions }: Geometry, node: number): Vector3 =>
  new Vector3().fromArray(positions, 3 * node);
