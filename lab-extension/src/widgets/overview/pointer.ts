import {
  cursorAt,
  zoomWithin,
  type Box,
  type FleetFigure,
} from "../../../../kernel-lib/src/browser";
import type { Explainer } from "./explainer";
import type { Overlay } from "./overlay";
import type { FleetSession } from "./session";

/** A press that moves less than this many pixels is a click. */
export const SHORTEST_DRAG = 5;

/** Hover reads a cell, a click opens it, a drag zooms, and a double click zooms out. */
export function listenToPointer(
  session: FleetSession,
  overlay: Overlay,
  explainer: Explainer,
): void {
  const { node } = overlay;
  let pressedAt: number | undefined;
  const brushOf = (figure: FleetFigure, x: number): Box | undefined =>
    pressedAt === undefined ? undefined : brushBetween(figure, pressedAt, x);
  const release = (): void => {
    pressedAt = undefined;
    overlay.showBrush(undefined);
  };

  node.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressedAt = overlay.toFigure(event).x;
    node.setPointerCapture(event.pointerId);
  };
  node.onpointermove = (event) => {
    const figure = session.figure();
    if (!figure) return;
    const { x, y } = overlay.toFigure(event);
    const brush = brushOf(figure, x);
    overlay.showBrush(brush);
    overlay.showCursor(figure, brush ? undefined : cursorAt(figure, x, y), event);
  };
  node.onpointerup = (event) => {
    const figure = session.figure();
    if (!figure || pressedAt === undefined) return release();
    const { x, y } = overlay.toFigure(event);
    const brush = brushOf(figure, x);
    release();
    const { timeline, model } = figure;
    if (brush) {
      const period = [timeline.time(brush.left), timeline.time(brush.left + brush.width)] as const;
      return session.update({ zoom: zoomWithin(model.extent, period) });
    }
    const cursor = cursorAt(figure, x, y);
    if (!cursor) return;
    explainer.choose(cursor);
    const selected = cursor.track.series.node;
    if (selected === model.state.selected) return;
    if (model.state.selected === undefined) overlay.revealEvolution();
    session.update({ selected });
  };
  node.onpointercancel = release;
  node.onpointerleave = () => overlay.hideCursor();
  node.addEventListener("wheel", () => overlay.hideCursor(), { passive: true });
  node.ondblclick = () => session.update({ zoom: undefined });
}

function brushBetween(figure: FleetFigure, from: number, to: number): Box | undefined {
  const { timeline, heatmap, panels } = figure;
  const boxes = [...(heatmap ? [heatmap] : []), ...panels].map(({ box }) => box);
  const left = Math.max(Math.min(from, to), timeline.left);
  const right = Math.min(Math.max(from, to), timeline.left + timeline.width);
  if (boxes.length === 0 || right - left < SHORTEST_DRAG) return undefined;
  const { top } = boxes[0];
  const last = boxes[boxes.length - 1];
  return { left, top, width: right - left, height: last.top + last.height - top };
}
