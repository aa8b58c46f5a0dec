import type { Layout, Vector } from "../../network/layout/layout";
import type { Links } from "../../network/topology/topology";
import { textWidth } from "../shared/text-layout";
import { lowered, placeLabels, type PlacedLabel } from "./label-placement";

/** A flat layout, in pixels from the top left corner of its picture. */
export interface Scene {
  readonly width: number;
  readonly height: number;
  /** Pixels for each unit of the layout. */
  readonly zoom: number;
  readonly linkWidth: number;
  node(index: number): { xc: number; yc: number; size: number };
  link(index: number): { x: number; y: number; x2: number; y2: number };
  readonly labels: readonly PlacedLabel[];
}

const MOST_ZOOM = 56;
const MARGIN = 10;
export const LABEL_SIZE = 10;
/** Labels may take this much more above and below. What they leave is cut off. */
const LABEL_ROOM = 45;

export function sceneOf(layout: Layout, links: Links, width: number, mostHeight: number): Scene {
  const { positions, sizes, isStub, bends } = layout;
  const endOf = (link: number, axis: number): number => {
    const own = positions[3 * links.from[link] + axis];
    const base = isStub[link] ? own : (own + positions[3 * links.to[link] + axis]) / 2;
    return base + bends[3 * link + axis];
  };
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => {
    let [low, high] = sizes.length > 0 ? [Infinity, -Infinity] : [0, 1];
    const cover = (at: number, reach = 0): void => {
      low = Math.min(low, at - reach);
      high = Math.max(high, at + reach);
    };
    sizes.forEach((size, node) => cover(positions[3 * node + axis], size));
    for (let link = 0; link < links.length; link++) cover(endOf(link, axis));
    for (const label of layout.labels) {
      if ("offset" in label) cover(positions[3 * label.node + axis] + label.offset[axis]);
    }
    return [low, high];
  });
  const fit = (pixels: number, units: number): number => Math.max(pixels - 2 * MARGIN, 1) / units;
  const zoom = Math.min(MOST_ZOOM, fit(width, right - left), fit(mostHeight, top - bottom));
  const toX = (x: number): number => width / 2 + (x - (left + right) / 2) * zoom;
  const height = Math.ceil((top - bottom) * zoom) + 2 * MARGIN;
  const onSheet = (node: number, [dx, dy]: Vector): { x: number; y: number } => ({
    x: toX(positions[3 * node] + dx),
    y: LABEL_ROOM + MARGIN + (top - positions[3 * node + 1] - dy) * zoom,
  });
  const placed = placeLabels(layout.labels, {
    width,
    height: height + 2 * LABEL_ROOM,
    nodeCount: sizes.length,
    pointAt: ({ node, offset }) => onSheet(node, offset),
    boxOf: (node) => ({
      ...onSheet(node, [0, 0, 0]),
      halfWidth: (sizes[node] * zoom) / 2,
      halfHeight: (sizes[node] * zoom) / 2,
    }),
    // Switches are often named in capitals, which are wider.
    widthOf: ({ text }) => textWidth(text, LABEL_SIZE) * (/[A-Z]{2}/.test(text) ? 1.15 : 1),
  });
  const first = Math.floor(
    Math.min(LABEL_ROOM, ...placed.map(({ y, halfHeight }) => y - halfHeight - MARGIN / 2)),
  );
  const last = Math.ceil(
    Math.max(
      LABEL_ROOM + height,
      ...placed.map(({ y, halfHeight }) => y + halfHeight + MARGIN / 2),
    ),
  );
  const toY = (y: number): number => LABEL_ROOM - first + MARGIN + (top - y) * zoom;
  const at = (node: number): [number, number] => [
    toX(positions[3 * node]),
    toY(positions[3 * node + 1]),
  ];
  return {
    width,
    height: last - first,
    zoom,
    linkWidth: Math.min(Math.max(zoom * 0.11, 1), 3.5),
    node(index) {
      const [xc, yc] = at(index);
      return { xc, yc, size: sizes[index] * zoom };
    },
    link(index) {
      const [x, y] = at(links.from[index]);
      return { x, y, x2: toX(endOf(index, 0)), y2: toY(endOf(index, 1)) };
    },
    labels: placed.map((label) => lowered(label, -first)),
  };
}
