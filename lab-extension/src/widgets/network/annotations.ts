import {
  HIDDEN,
  type Geometry,
  type Shades,
  type Target,
  type Theme,
} from "../../../../kernel-lib/src/browser";
import type { Projection } from "./projection";

const MOST_LABELS = 80;
const LINE_HEIGHT = 13;

/** Writes the layout's labels, leaving out those that would overlap or whose node is hidden. */
export function drawLabels(
  context: CanvasRenderingContext2D,
  projection: Projection,
  { layout, positions }: Geometry,
  shades: Shades,
  theme: Theme,
): void {
  Object.assign(context, {
    font: `11px ${theme.font}`,
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: 3,
    fillStyle: theme.text,
    strokeStyle: theme.background,
  });
  const taken: { x: number; y: number; width: number }[] = [];
  for (const { text, node, offset } of layout.labels) {
    if (taken.length >= MOST_LABELS) break;
    const point = offset.map((shift, axis) => positions[node * 3 + axis] + shift);
    if (shades.nodes[node] === HIDDEN || !projection.project(point)) continue;
    const { x, y } = projection;
    if (x < 0 || y < 0 || x > context.canvas.clientWidth || y > context.canvas.clientHeight)
      continue;
    const width = context.measureText(text).width + 6;
    const overlaps = taken.some(
      (other) =>
        Math.abs(other.y - y) < LINE_HEIGHT && Math.abs(other.x - x) < (other.width + width) / 2,
    );
    if (overlaps) continue;
    taken.push({ x, y, width });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}

/** Rings a node or outlines a link. It is drawn over everything, so that it is never lost. */
export function drawMarker(
  context: CanvasRenderingContext2D,
  projection: Projection,
  { layout, positions, segments }: Geometry,
  { element, index }: Target,
  theme: Theme,
): void {
  context.beginPath();
  if (element === "nodes") {
    if (!projection.project(positions, index * 3)) return;
    const radius = layout.sizes[index] / (projection.depth * projection.pixelSize) + 3;
    context.arc(projection.x, projection.y, radius, 0, 2 * Math.PI);
  } else {
    if (!projection.project(segments, index * 6)) return;
    const { x, y } = projection;
    if (!projection.project(segments, index * 6 + 3)) return;
    const across = Math.atan2(projection.y - y, projection.x - x) + Math.PI / 2;
    context.arc(x, y, 7, across, across + Math.PI);
    context.arc(projection.x, projection.y, 7, across + Math.PI, across);
    context.closePath();
  }
  for (const [strokeStyle, lineWidth] of [
    [theme.background, 4],
    [theme.text, 2],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}
