import type { Details, Target } from "../../../../kernel-lib/src/browser";
import type { Tooltip } from "../shared/tooltip";
import type { Viewport } from "./viewport";

export interface Reactions {
  describe(target: Target): Details;
  select(target: Target | undefined): void;
  visit(target: Target): void;
  resetView(): void;
}

/** A press that moves less than this many pixels is a click. */
const SHORTEST_DRAG = 4;
const STEP = 0.12;
const ZOOM = 1.25;
const ARROWS: Partial<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const ZOOMS: Partial<Record<string, number>> = { "+": 1 / ZOOM, "=": 1 / ZOOM, "-": ZOOM };

/** Hover, click and keys. Returns a function that renews the tooltip for a new frame. */
export function interactWith(
  viewport: Viewport,
  tooltip: Tooltip,
  reactions: Reactions,
): () => void {
  const { canvas, rig } = viewport;
  let hover: { target: Target; event: MouseEvent } | undefined;
  let pressed: MouseEvent | undefined;
  const renew = (): void =>
    hover
      ? tooltip.show(reactions.describe(hover.target), hover.event.clientX, hover.event.clientY)
      : tooltip.hide();
  const leave = (): void => {
    hover = undefined;
    renew();
  };

  canvas.onpointermove = (event) => {
    const target = event.buttons === 0 ? viewport.pick(event) : undefined;
    hover = target && { target, event };
    canvas.style.cursor = target ? "pointer" : "";
    renew();
  };
  canvas.onpointerleave = canvas.onwheel = leave;
  canvas.onpointerdown = (event) => (pressed = event);
  canvas.onclick = (event) => {
    const moved = pressed ? Math.hypot(event.x - pressed.x, event.y - pressed.y) : 0;
    if (moved >= SHORTEST_DRAG) return;
    const target = viewport.pick(event);
    // The camera may fly off, and leave the tooltip over something else.
    leave();
    // A click on nothing is also how the wheel is made to zoom, so it does not end a focus.
    if (target || !viewport.hasFocus) reactions.select(target);
  };
  canvas.ondblclick = (event) => {
    const target = viewport.pick(event);
    leave();
    if (target) reactions.visit(target);
    else reactions.resetView();
  };
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
    if (arrow && viewport.isFlat) rig.pan((arrow[0] * STEP) / 2, (arrow[1] * STEP) / 2);
    else if (arrow) rig.orbit(arrow[0] * STEP, arrow[1] * STEP);
    else if (zoom) rig.orbit(0, 0, zoom);
    else if (event.key === "0") reactions.resetView();
    else if (event.key === "Escape") reactions.select(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return renew;
}
