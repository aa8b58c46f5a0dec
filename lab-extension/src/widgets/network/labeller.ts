import {
  HIDDEN,
  isFaded,
  nodeLabels,
  placeLabels,
  type Label,
  type PlacedLabel,
  type ScreenBox,
  type Shades,
  type Theme,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { pageTheme } from "../shared/page-theme";
import { drawLabels, labelFont } from "./annotations";
import { BUSY_SIZE } from "./materials";
import type { Projection } from "./projection";
import type { Staging } from "./staging";

/** Any node that is seen this many pixels wide is named, if there is room right beside it. */
const LEAST_NAMED_WIDTH = 22;
const MOST_NAMED_UP_CLOSE = 300;

/** Writes a picture's labels. They are placed anew only when something has moved or vanished. */
export class Labeller {
  private readonly ruler = element("canvas").getContext("2d");
  private last: { staging: Staging; key: string; placed: PlacedLabel[] } | undefined;

  constructor(
    private readonly topology: Topology,
    private readonly shades: Shades,
  ) {}

  draw(
    context: CanvasRenderingContext2D,
    projection: Projection,
    staging: Staging,
    theme: Theme,
    obstacles: readonly ScreenBox[],
  ): void {
    const hidden = hashOfHidden(this.shades.nodes);
    const key = JSON.stringify([projection.key, theme.font, hidden, obstacles]);
    if (this.last?.staging !== staging || this.last.key !== key)
      this.last = { staging, key, placed: this.place(projection, staging, theme, obstacles) };
    drawLabels(context, this.last.placed, theme);
  }

  widthOf({ text, isStrong }: { text: string; isStrong?: boolean }, theme = pageTheme()): number {
    if (!this.ruler) return 0;
    this.ruler.font = labelFont(theme, isStrong);
    return this.ruler.measureText(text).width;
  }

  private place(
    projection: Projection,
    staging: Staging,
    theme: Theme,
    obstacles: readonly ScreenBox[],
  ): PlacedLabel[] {
    const { geometry, labels, focus, isFlat } = staging;
    const { positions, layout } = geometry;
    const { width, height } = projection;
    const words = this.shades.nodes;
    // Room is left for a node at its busiest, so that labels hold still as the frames go by.
    const growth = isFlat ? 1 : BUSY_SIZE;
    const boxOf = (node: number): ScreenBox | undefined => {
      if (words[node] === HIDDEN || (focus && isFaded(words[node]))) return undefined;
      if (!projection.project(positions, 3 * node) || projection.depth < projection.nearest)
        return undefined;
      return projection.box(layout.sizes[node] * growth);
    };
    const isLarge = (node: number): boolean => {
      const { x = -1, y = -1 } = boxOf(node) ?? {};
      const pixels = layout.sizes[node] / (projection.depth * projection.pixelSize);
      return x >= 0 && y >= 0 && x < width && y < height && pixels >= LEAST_NAMED_WIDTH;
    };
    const further = focus || this.topology.grid ? [] : this.namesUpClose(labels, isLarge);
    return placeLabels([...labels, ...further], {
      width,
      height,
      nodeCount: words.length,
      obstacles,
      boxOf,
      pointAt({ node, offset }) {
        const point = offset.map((shift, axis) => positions[3 * node + axis] + shift);
        return projection.project(point) ? { x: projection.x, y: projection.y } : undefined;
      },
      widthOf: (label) => this.widthOf(label, theme),
    });
  }

  private namesUpClose(labels: readonly Label[], isLarge: (node: number) => boolean): Label[] {
    const named = new Set(
      labels.flatMap((label) => ("nodes" in label && label.nodes.length === 1 ? label.nodes : [])),
    );
    const large = [...this.topology.nodes.keys()].filter((n) => isLarge(n) && !named.has(n));
    if (large.length > MOST_NAMED_UP_CLOSE) return [];
    return nodeLabels(this.topology, large, { withDevices: false }).map((label) => ({
      ...label,
      reach: 0,
    }));
  }
}

function hashOfHidden(words: Uint32Array): number {
  let hash = 0;
  for (let node = 0; node < words.length; node++) {
    if (words[node] === HIDDEN) hash = (Math.imul(hash, 31) + node + 1) | 0;
  }
  return hash;
}
