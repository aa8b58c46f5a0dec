import {
  HIDDEN,
  isFaded,
  WORD_SIZE,
  type Plane,
  type ScreenBox,
  type Shades,
  type Sketch,
  type Theme,
} from "../../../../../kernel-lib/src/browser";
import type { Projection } from "../projection";
import type { Staging } from "../staging";

/** The picture as the camera sees it now. What a focus has faded counts as out of sight. */
export function planeOf(
  projection: Projection,
  { geometry, focus }: Staging,
  shades: Shades,
): Plane {
  const { layout, positions, segments } = geometry;
  return {
    width: projection.width,
    height: projection.height,
    node(index) {
      const shade = shades.nodes[index];
      if (shade === HIDDEN || (focus && isFaded(shade))) return;
      if (!projection.project(positions, index * 3)) return;
      const { x, y, halfWidth, halfHeight } = projection.box(layout.sizes[index]);
      return { xc: x, yc: y, size: halfWidth + halfHeight };
    },
    link(index) {
      if (shades.links[index] === HIDDEN || !projection.project(segments, index * 6)) return;
      const { x, y } = projection;
      if (!projection.project(segments, index * 6 + 3)) return;
      return { x, y, x2: projection.x, y2: projection.y };
    },
  };
}

/** About where its badges are, for labels to keep off. */
export function boxesOfWords({ words }: Sketch): ScreenBox[] {
  return words.map(({ text, x, y }) => {
    const halfWidth = WORD_SIZE * Math.max(1, 0.4 * (text.length + 1));
    return { x, y, halfWidth, halfHeight: WORD_SIZE };
  });
}

export function drawSketch(
  context: CanvasRenderingContext2D,
  { shapes, words }: Sketch,
  theme: Theme,
): void {
  context.save();
  context.lineCap = "round";
  for (const { path, fill, stroke, strokeWidth, strokeDash = [], opacity = 1 } of shapes) {
    const outline = new Path2D(path);
    Object.assign(context, { strokeStyle: stroke, lineWidth: strokeWidth, globalAlpha: opacity });
    context.setLineDash(strokeDash);
    if (fill) Object.assign(context, { fillStyle: fill }).fill(outline);
    context.stroke(outline);
  }
  context.font = `bold ${WORD_SIZE}px ${theme.font}`;
  Object.assign(context, { textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
  for (const { text, x, y, fill } of words) {
    Object.assign(context, { fillStyle: fill }).fillText(text, x, y + 0.5);
  }
  context.restore();
}
