import {
  cellAt,
  cellDetails,
  drawSummary,
  moveOnGrid,
  nodeAt,
  summaryCsv,
  zoomTo,
  type Box,
  type GridCursor,
  type SummaryFigure,
  type SummaryModel,
  type SummaryState,
} from "../../../../kernel-lib/src/browser";
import { MOVES } from "../overview/keyboard";
import { SHORTEST_DRAG } from "../overview/pointer";
import { element } from "../shared/dom";
import { FigureOverlay } from "../shared/figure-overlay";
import { Stage } from "../shared/stage";
import type { Widget } from "../shared/widget";

type Point = { x: number; y: number };

const ZOOM_KEYS: Partial<Record<string, number>> = { "+": 0.5, "=": 0.5, "-": 2 };
/** A drag thinner than this many pixels zooms along its length only. */
const THINNEST_BRUSH = 8;

/** A summary's heatmap. Reading it needs no kernel; a zoom or a click goes to `request`. */
export class GridView implements Widget {
  readonly node: HTMLElement;
  private readonly stage = new Stage<SummaryFigure>((surface) => drawSummary(this.model, surface), {
    onDrawn: () => this.overlay.hideCursor(),
  });
  private readonly overlay: FigureOverlay<GridCursor> = new FigureOverlay(this.stage.node);
  private pressedAt: Point | undefined;

  constructor(
    private model: SummaryModel,
    private readonly request: (change: Partial<SummaryState>) => void,
  ) {
    const save = this.stage.saveButtons(
      () => {
        const { grid, state } = this.model;
        return [
          ...(grid.synthetic ? ["synthetic"] : []),
          state.cluster,
          ...state.metrics,
          "summary",
        ].join(" ");
      },
      () => summaryCsv(this.model),
    );
    const keys = "Arrows move, N/P jump to anomalies, Enter opens, +/−/0 zoom.";
    const help = element(
      "span",
      { className: "fl-help" },
      element("span", { className: "fl-key-help" }, keys),
    );
    const { node } = this.overlay;
    this.node = element("div", {}, node, element("div", { className: "fl-controls" }, help, save));
    node.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.pressedAt = this.overlay.toFigure(event);
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => this.hover(event);
    node.onpointerup = (event) => this.release(this.overlay.toFigure(event));
    node.onpointercancel = () => this.release(undefined);
    node.onpointerleave = node.onblur = () => this.overlay.hideCursor();
    node.onkeydown = (event) => this.press(event);
  }

  show(model: SummaryModel): void {
    this.model = model;
    this.stage.redraw();
  }

  dispose(): void {
    this.stage.dispose();
  }

  private point(figure: SummaryFigure, cursor?: GridCursor, pointer?: MouseEvent): void {
    if (cursor) this.overlay.describe(cursor, cellDetails(figure, cursor), pointer);
    else this.overlay.hideCursor();
  }

  private hover(event: PointerEvent): void {
    const { figure } = this.stage;
    if (!figure) return;
    const at = this.overlay.toFigure(event);
    const brush = this.pressedAt && brushBetween(figure.box, this.pressedAt, at);
    this.overlay.showBrush(brush);
    this.point(figure, brush ? undefined : cellAt(figure, at.x, at.y), event);
  }

  private release(at: Point | undefined): void {
    const { pressedAt, stage } = this;
    this.pressedAt = undefined;
    this.overlay.showBrush(undefined);
    if (!stage.figure || !pressedAt || !at) return;
    const brush = brushBetween(stage.figure.box, pressedAt, at);
    if (brush) this.request(zoomTo(stage.figure, brush));
    else this.open(stage.figure, cellAt(stage.figure, at.x, at.y));
  }

  private open(figure: SummaryFigure, cursor: GridCursor | undefined): void {
    const node = cursor && nodeAt(figure, cursor.cell);
    if (node !== undefined) this.request({ opened: node, selected: node });
  }

  private press(event: KeyboardEvent): void {
    const { figure } = this.stage;
    if (!figure?.grid.bands.length || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const { cursor } = this.overlay;
    const [move, factor] = [MOVES[key], ZOOM_KEYS[key]];
    if (move) this.point(figure, moveOnGrid(figure, cursor, move));
    else if (factor) this.request(zoomTo(figure, scaled(figure.box, cursor?.box, factor)));
    else if (key === "0") this.request({ zoom: undefined, rows: undefined });
    else if (key === "Enter" || key === " ") this.open(figure, cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

function brushBetween(box: Box, from: Point, to: Point): Box | undefined {
  const span = (a: number, b: number, start: number, size: number): [number, number] => {
    const low = Math.max(Math.min(a, b), start);
    return [low, Math.min(Math.max(a, b), start + size) - low];
  };
  const [left, width] = span(from.x, to.x, box.left, box.width);
  const [top, height] = span(from.y, to.y, box.top, box.height);
  if (box.height === 0 || Math.max(width, height) < SHORTEST_DRAG) return undefined;
  if (height < THINNEST_BRUSH && height <= width) return { ...box, left, width };
  return width < THINNEST_BRUSH ? { ...box, top, height } : { left, width, top, height };
}

/** `box` scaled about the middle of `centre`. */
function scaled(box: Box, centre: Box = box, factor = 1): Box {
  const [x, y] = [centre.left + centre.width / 2, centre.top + centre.height / 2];
  return {
    left: x - (x - box.left) * factor,
    top: y - (y - box.top) * factor,
    width: box.width * factor,
    height: box.height * factor,
  };
}
