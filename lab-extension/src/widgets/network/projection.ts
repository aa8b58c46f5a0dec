import {
  HIDDEN,
  isFaded,
  type Geometry,
  type ScreenBox,
  type Shades,
  type Target,
} from "../../../../kernel-lib/src/browser";
import type { Rig } from "./camera";
import { growthOf } from "./materials";

const LINK_REACH = 4;
const LEAST_NODE_REACH = 3;
/** Faded nodes are drawn behind all else. */
const BACKDROP_DEPTH = 1e7;

/** Maps the machine to a canvas's CSS pixels, and back. */
export class Projection {
  /** The last point projected: its place on the canvas, and its depth. */
  x = 0;
  y = 0;
  depth = 0;
  readonly pixelSize: number;
  /** The depth before which nothing is drawn. */
  readonly nearest: number;
  private readonly view: readonly number[];
  /** How far a cube of edge 1 extends rightwards, upwards and in depth, as the camera sees it. */
  private readonly extents: readonly number[];

  constructor(
    rig: Rig,
    readonly width: number,
    readonly height: number,
    readonly isFlat: boolean,
    private readonly hasFocus: boolean,
  ) {
    this.view = rig.camera.matrixWorldInverse.elements;
    this.pixelSize = rig.pixelSize(height);
    this.nearest = isFlat ? 0 : rig.nearest;
    const edges = [1, 1, isFlat ? 0.1 : 1];
    this.extents = [0, 1, 2].map((row) =>
      edges.reduce((sum, edge, axis) => sum + edge * Math.abs(this.view[4 * axis + row]), 0),
    );
  }

  /** The same for two projections that put everything in the same place. */
  get key(): string {
    return [this.width, this.height, this.nearest, ...this.view].join();
  }

  /** What a cube of this edge covers, at the last point projected. */
  box(edge: number): ScreenBox {
    const { x, y, pixelSize, extents } = this;
    const half = edge / (2 * this.depth * pixelSize);
    // Away from the middle of the picture, a cube also shows its side.
    const slant = extents[2] * pixelSize;
    return {
      x,
      y,
      halfWidth: half * (extents[0] + slant * Math.abs(x - this.width / 2)),
      halfHeight: half * (extents[1] + slant * Math.abs(y - this.height / 2)),
    };
  }

  /** Projects the point at `at` in `points`, allocating nothing. False if it is behind the camera. */
  project(points: ArrayLike<number>, at = 0): boolean {
    const m = this.view;
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    this.depth = -(m[2] * x + m[6] * y + m[10] * z + m[14]);
    const scale = 1 / (this.depth * this.pixelSize);
    this.x = this.width / 2 + (m[0] * x + m[4] * y + m[8] * z + m[12]) * scale;
    this.y = this.height / 2 - (m[1] * x + m[5] * y + m[9] * z + m[13]) * scale;
    return this.depth > 0;
  }

  /** The nearest node or link under a point of the canvas. */
  pick(
    { positions, segments, layout }: Geometry,
    shades: Shades,
    x: number,
    y: number,
  ): Target | undefined {
    const { nearest } = this;
    let found: Target | undefined;
    let foundDepth = Infinity;
    for (let index = 0; index < shades.nodes.length; index++) {
      if (shades.nodes[index] === HIDDEN || !this.project(positions, index * 3)) continue;
      const half = (layout.sizes[index] * (this.isFlat ? 1 : growthOf(shades.nodes[index]))) / 2;
      const reach = Math.max((half * 1.15) / (this.depth * this.pixelSize), LEAST_NODE_REACH);
      if (Math.abs(this.x - x) > reach || Math.abs(this.y - y) > reach) continue;
      // A node wins against its own links, which start at its centre.
      const isBackdrop = this.hasFocus && isFaded(shades.nodes[index]);
      const front = this.depth - 2 * half + (isBackdrop ? BACKDROP_DEPTH : 0);
      if (this.depth < nearest || front >= foundDepth) continue;
      [found, foundDepth] = [{ element: "nodes", index }, front];
    }
    // Over a node, only a link right under the pointer hides it.
    let reach = foundDepth < BACKDROP_DEPTH / 2 ? 1 : LINK_REACH;
    for (let index = 0; index < shades.links.length; index++) {
      if (shades.links[index] === HIDDEN || !this.project(segments, index * 6)) continue;
      const { x: fromX, y: fromY, depth: fromDepth } = this;
      if (!this.project(segments, index * 6 + 3)) continue;
      const dx = this.x - fromX;
      const dy = this.y - fromY;
      const ahead = ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy);
      const share = Math.min(Math.max(ahead, 0), 1);
      const distance = Math.sqrt((fromX + share * dx - x) ** 2 + (fromY + share * dy - y) ** 2);
      const depth = fromDepth + share * (this.depth - fromDepth);
      if (!(distance <= reach && depth >= nearest)) continue;
      if (depth >= foundDepth && (found?.element === "nodes" || reach <= 1)) continue;
      [found, foundDepth, reach] = [{ element: "links", index }, depth, Math.max(distance, 1)];
    }
    return found;
  }
}
