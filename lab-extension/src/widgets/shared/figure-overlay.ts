import { FIGURE_PADDING, type Box, type Details } from "../../../../kernel-lib/src/browser";
import { element, placeAt } from "./dom";
import { Tooltip } from "./tooltip";

/** What moves over the figure without a redraw: the cursor, its tooltip and the brush. */
export class FigureOverlay<Cursor extends { readonly box: Box }> {
  readonly node = element("div", {
    className: "fl-figure",
    tabIndex: 0,
    role: "application",
    ariaLabel: "Measurements over time. Use the arrow keys to read them.",
  });
  cursor: Cursor | undefined;
  private readonly outline = element("div", { className: "fl-cursor", hidden: true });
  private readonly brush = element("div", { className: "fl-brush", hidden: true });
  private readonly highlights = element("div");
  private readonly spoken = element("div", { className: "fl-spoken", ariaLive: "polite" });
  private readonly tooltip = new Tooltip();
  protected readonly foot = element("div", { className: "fl-figure-foot" });
  protected isKeyboards = false;

  constructor(stage: HTMLElement) {
    this.node.append(
      stage,
      this.foot,
      this.highlights,
      this.outline,
      this.brush,
      this.tooltip.node,
      this.spoken,
    );
  }

  /** A point of the window, in the figure's pixels. */
  toFigure({ clientX, clientY }: MouseEvent): { x: number; y: number } {
    const { left, top } = this.node.getBoundingClientRect();
    return { x: clientX - left - FIGURE_PADDING, y: clientY - top - FIGURE_PADDING };
  }

  /** Without a pointer event, the cursor is the keyboard's: it is scrolled to, and read aloud. */
  describe(cursor: Cursor, details: Details, pointer?: MouseEvent): void {
    this.cursor = cursor;
    this.isKeyboards = !pointer;
    placeAt(this.outline, padded(cursor.box));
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

  highlight(boxes: readonly Box[]): void {
    this.highlights.replaceChildren();
    for (const box of boxes) {
      const frame = element("div", { className: "fl-highlight" });
      placeAt(this.highlights.appendChild(frame), padded(box));
    }
  }

  showBrush(box: Box | undefined): void {
    placeAt(this.brush, box && padded(box));
  }
}

function padded(box: Box): Box {
  return { ...box, left: box.left + FIGURE_PADDING, top: box.top + FIGURE_PADDING };
}
