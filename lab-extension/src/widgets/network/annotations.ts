import {
  linesOf,
  type Geometry,
  type PlacedLabel,
  type Target,
  type Theme,
} from "../../../../kernel-lib/src/browser";
import type { Projection } from "./projection";

/** Between a node and its outline. */
const CLEARANCE = 2;

export const labelFont = (theme: Theme, isStrong = false): string =>
  `${isStrong ? "600 " : ""}11px ${theme.font}`;

export function drawLabels(
  context: CanvasRenderingContext2D,
  labels: readonly PlacedLabel[],
  theme: Theme,
): void {
  context.beginPath();
  for (const { leader } of labels) {
    if (!leader) continue;
    context.moveTo(leader.x, leader.y);
    context.lineTo(leader.x2, leader.y2);
  }
  Object.assign(context, { strokeStyle: theme.mutedText, lineWidth: 0.75 }).stroke();
  // Each stands on a patch of the page, which clears the cables and faded nodes behind it.
  context.beginPath();
  for (const { x, y, halfWidth, halfHeight } of labels)
    context.roundRect(x - halfWidth, y - halfHeight - 1, 2 * halfWidth, 2 * halfHeight + 2, 3);
  Object.assign(context, { fillStyle: theme.background }).fill();
  Object.assign(context, { textAlign: "center", textBaseline: "middle", fillStyle: theme.text });
  for (const label of labels) {
    context.font = labelFont(theme, label.isStrong);
    for (const { text, x, y } of linesOf(label)) context.fillText(text, x, y);
  }
}

/** Outlines a node or a link. It is drawn over everything, so that it is never lost. */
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
    const { x, y, halfWidth, halfHeight } = projection.box(layout.sizes[index]);
    const [across, down] = [halfWidth + CLEARANCE, halfHeight + CLEARANCE];
    context.roundRect(x - across, y - down, 2 * across, 2 * down, 3);
  } else {
    if (!projection.project(segments, index * 6)) return;
    const { x, y } = projection;
    if (!projection.project(segments, index * 6 + 3)) return;
    const across = Math.atan2(projection.y - y, projection.x - x) + Math.PI / 2;
    context.arc(x, y, 5, across, across + Math.PI);
    context.arc(projection.x, projection.y, 5, across + Math.PI, across);
    context.closePath();
  }
  for (const [strokeStyle, lineWidth] of [
    [theme.background, 3],
    [theme.text, 1.5],
  ]) {
    Object.assign(context, { strokeStyle, lineWidth }).stroke();
  }
}
