import { withWholeCables } from "../../network/layout/cables";
import type { Layout } from "../../network/layout/layout";
import type { Topology } from "../../network/topology/topology";
import type { Filters } from "./shading";

/** A layout with its planes spread, and its links resolved to segments. */
export interface Geometry {
  readonly layout: Layout;
  /** x, y and z for each node. */
  readonly positions: Float32Array;
  /** x, y and z of the two ends of each link, the sender's first. */
  readonly segments: Float32Array;
}

/** @param whole Links to draw all the way, where the layout has stubs for want of room. */
export function geometryOf(
  { links, grid }: Topology,
  layout: Layout,
  { slicing, spread }: Pick<Filters, "slicing" | "spread">,
  whole: readonly number[] = [],
): Geometry {
  const cut = layout.slicings.at(slicing);
  const positions = layout.positions.map((coordinate, at) =>
    cut && spread > 0
      ? coordinate + spread * cut.shifts[cut.planeOf[Math.floor(at / 3)]][at % 3]
      : coordinate,
  );
  // A grid's links keep their length, or they would fill the room that spreading makes.
  const spanned = grid ? layout.positions : positions;
  const { isStub, bends } = whole.length > 0 ? withWholeCables(links, layout, whole) : layout;
  const segments = new Float32Array(links.length * 6);
  for (let link = 0; link < links.length; link++) {
    for (let axis = 0; axis < 3; axis++) {
      const start = positions[links.from[link] * 3 + axis];
      const span = spanned[links.to[link] * 3 + axis] - spanned[links.from[link] * 3 + axis];
      segments[link * 6 + axis] = start;
      segments[link * 6 + 3 + axis] =
        start + (isStub[link] ? 0 : span / 2) + bends[link * 3 + axis];
    }
  }
  return { layout, positions, segments };
}
