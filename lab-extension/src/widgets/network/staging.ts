import {
  closeUpOf,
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
  /** Changes when the camera should frame the nodes anew. */
  readonly framed: string;
  /** Changes when the geometry does. */
  readonly placed: string;
  /** Changes with the slice. */
  readonly sliced: string;
}

/** The staging that a state calls for. What `before` has that still holds is kept, not made again. */
export function stage(
  topology: Topology,
  layout: Layout,
  { look, filters, focus, selected }: NetworkState,
  canvas: HTMLElement,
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
  const room = { isFlat, width: canvas.clientWidth, height: canvas.clientHeight };
  const closeUp = focus && closeUpOf(topology, focus, room);
  if (closeUp) {
    const geometry = geometryOf(topology, closeUp, filters);
    const { labels } = closeUp;
    return {
      ...common,
      geometry,
      labels,
      isCloseUp: true,
      only: nodesIn(topology, focus),
      framed: "",
    };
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
