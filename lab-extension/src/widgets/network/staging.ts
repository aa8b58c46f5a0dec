import {
  closeUpLayout,
  focusLabels,
  focusOn,
  geometryOf,
  HIDDEN,
  nodesIn,
  type Focus,
  type Geometry,
  type Label,
  type Layout,
  type Shades,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import type { NetworkState } from "./session";

/** Where everything stands and what is named: all of a picture but its colours and its camera. */
export interface Staging {
  readonly topology: Topology;
  /** The machine's own layout, which a close-up's geometry replaces. */
  readonly layout: Layout;
  readonly geometry: Geometry;
  readonly labels: readonly Label[];
  readonly isFlat: boolean;
  readonly focus?: Focus;
  readonly isCloseUp: boolean;
  /** The nodes to frame, if not all of them. */
  readonly only?: readonly number[];
  /** Each of these changes when the thing that it is named after must be made anew. */
  readonly framed: string;
  readonly placed: string;
  readonly sliced: string;
}

/** A focus of fewer nodes has room where it is, and one of more would not fit a close-up. */
const [LEAST_IN_CLOSE_UP, MOST_IN_CLOSE_UP] = [11, 140];

/** The staging that a state calls for. What `before` has that still holds is kept, not made again. */
export function stage(
  topology: Topology,
  layout: Layout,
  { look, filters, focus, selected }: NetworkState,
  before: Staging | undefined,
): Staging {
  const isFlat = look.flat ?? false;
  const { slicing, plane } = filters;
  const spread = isFlat ? 0 : filters.spread;
  const sliced = plane === undefined ? "" : `${slicing} ${plane}`;
  const spreading = spread > 0 ? `${slicing} ${spread}` : "";
  // A torus's stubs stay, since their cables would run through whole rows of nodes.
  const cabled = topology.grid ? undefined : (focus ?? selected);
  const placed = `${spreading} ${JSON.stringify(cabled)}`;
  const kept = before?.layout === layout && before.placed === placed ? before : undefined;
  if (kept && kept.focus === focus && kept.sliced === sliced) return kept;

  const common = { topology, layout, isFlat, focus, placed, sliced };
  const members = focus ? nodesIn(topology, focus) : [];
  const isCrowded = members.length >= LEAST_IN_CLOSE_UP && members.length <= MOST_IN_CLOSE_UP;
  if (focus?.mayRearrange && isCrowded && !topology.grid) {
    const closeUp = closeUpLayout(topology, focus.nodes, members.slice(focus.nodes.length), isFlat);
    const geometry = geometryOf(topology, closeUp, filters);
    const { labels } = closeUp;
    return { ...common, geometry, labels, isCloseUp: true, only: members, framed: "" };
  }

  const whole = cabled && ("element" in cabled ? focusOn(topology, cabled) : cabled).links;
  const cut = plane === undefined ? undefined : layout.slicings.at(slicing);
  const labels = focus
    ? focusLabels(topology, layout, focus)
    : (cut?.labelsOf?.(plane ?? 0) ?? layout.labels);
  // A flat torus has its planes side by side, so the camera follows the slice.
  const isFollowed = isFlat && topology.grid && cut;
  return {
    ...common,
    geometry: kept?.geometry ?? geometryOf(topology, layout, { slicing, spread }, whole),
    labels,
    isCloseUp: false,
    only: isFollowed ? [...cut.planeOf.keys()].filter((n) => cut.planeOf[n] === plane) : undefined,
    framed: isFollowed ? sliced : spreading,
  };
}

/** Hides the nodes that a close-up has no place for. */
export function hideUnplaced({ nodes }: Shades, { geometry: { positions } }: Staging): void {
  for (let node = 0; node < nodes.length; node++) {
    if (Number.isNaN(positions[3 * node])) nodes[node] = HIDDEN;
  }
}
