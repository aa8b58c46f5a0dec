import type { Layout } from "../../layout/layout";
import type { Topology } from "../../topology/topology";
import type { Filters } from "./shading";

/** A layout with its planes spread, and its links resolved to segments. */
export interface Geometry {
  readonly layout: Layout;
  /** x, y and z for each node. */
  readonly positions: Float32Array;
  /** x, y and z of the two ends of each link, the sender's first. */
  readonly segments: Float32Array;
}

export function geometryOf(
  { links }: Topology,
  layout: Layout,
  { slicing, spread }: Pick<Filters, "slicing" | "spread">,
): Geometry {
  const cut = layout.slicings.at(slicing);
  const positions = layout.positions.map((coordinate, at) =>
    cut && spread > 0
      ? coordinate + spread * cut.shifts[cut.planeOf[Math.floor(at / 3)]][at % 3]
      : coordinate,
  );
  const segments = new Float32Array(links.length * 6);
  for (let link = 0; link < links.length; link++) {
    for (let axis = 0; axis < 3; axis++) {
      const start = positions[links.from[link] * 3 + axis];
      const middle = (start + positions[links.to[link] * 3 + axis]) / 2;
      segments[link * 6 + axis] = start;
      segments[link * 6 + 3 + axis] =
        (layout.isStub[link] ? start : middle) + layout.bends[link * 3 + axis];
    }
  }
  return { layout, positions, segments };
}
