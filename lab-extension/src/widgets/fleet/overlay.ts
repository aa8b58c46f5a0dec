import { cursorOn, type Cursor } from "../../../../kernel-lib/src/views/fleet/cursor";
import { detailsOf } from "../../../../kernel-lib/src/views/fleet/details";
import { FIGURE_PADDING } from "../../../../kernel-lib/src/views/column";
import type { FleetFigure } from "../../../../kernel-lib/src/views/fleet/figure";
import { visibleRows } from "../../../../kernel-lib/src/views/fleet/model";
import type { Box } from "../../../../kernel-lib/src/views/marks";
import { element, keepKeys, placeAt } from "../dom";
import { Tooltip } from "../tooltip";

/** What moves over the figure without a redraw: the cursor, its tooltip and the brush. */
export class Overlay {
  readonly node = element("div", {
    className: "fl-figure",
    tabIndex: 0,
    role: "application",
    ariaLabel: "Measurements over time. Use the arrow keys to read them.",
  });
  cursor: Cursor | undefined;
  private readonly outline = element("div", { className: "fl-cursor", hidden: true });
  private readonly brush = element("div", { className: "fl-brush", hidden: true });
  private readonly spoken = element("div", { className: "fl-spoken", ariaLive: "polite" });
  private readonly tooltip = new Tooltip();
  private readonly foot = element("div", { className: "fl-figure-foot" });
  private isKeyboards = false;
  private scrollsOnDraw = false;

  constructor(stage: HTMLElement) {
    keepKeys(this.node);
    this.node.append(stage, this.foot, this.outline, this.brush, this.tooltip.node, this.spoken);
  }

  /** A point of the window, in the figure's pixels. */
  toFigure({ clientX, clientY }: MouseEvent): { x: number; y: number } {
    const { left, top } = this.node.getBoundingClientRect();
    return { x: clientX - left - FIGURE_PADDING, y: clientY - top - FIGURE_PADDING };
  }

  /** Without a pointer event, the cursor is the keyboard's: it is scrolled to, and read aloud. */
  showCursor(figure: FleetFigure, cursor: Cursor | undefined, pointer?: MouseEvent): void {
    if (!cursor) return this.hideCursor();
    this.cursor = cursor;
    this.isKeyboards = !pointer;
    placeAt(this.outline, padded(cursor.box));
    const details = detailsOf(figure, cursor);
    if (pointer) return this.tooltip.show(details, pointer.clientX, pointer.clientY);
    this.outline.scrollIntoView({ block: "nearest" });
    const { left, bottom } = this.outline.getBoundingClientRect();
    this.tooltip.show(details, left, bottom);
    this.spoken.textContent = [details.title, ...details.facts.map((f) => f.join(" "))].join(". ");
  }

  hideCursor(): void {
    this.cursor = undefined;
    this.outline.hidden = true;
    this.tooltip.hide();
  }

  showBrush(box: Box | undefined): void {
    placeAt(this.brush, box && padded(box));
  }

  /** Scrolls to the foot of the next figure, as an evolution may open out of sight. */
  revealEvolution(): void {
    this.scrollsOnDraw = true;
  }

  /** Keeps the keyboard's cursor on its measurement in a new figure. */
  follow(figure: FleetFigure): void {
    if (this.scrollsOnDraw) this.foot.scrollIntoView({ block: "nearest", behavior: "smooth" });
    this.scrollsOnDraw = false;
    const { row, track: old } = this.cursor ?? {};
    const track = figure.model.tracks.find(({ series }) => series === old?.series);
    const isShown = track && row !== undefined && visibleRows(figure.model, track).includes(row);
    this.showCursor(figure, this.isKeyboards && isShown ? cursorOn(figure, track, row) : undefined);
  }
}

function padded(box: Box): Box {
  return { ...box, left: box.left + FIGURE_PADDING, top: box.top + FIGURE_PADDING };
}
