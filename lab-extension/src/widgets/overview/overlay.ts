import {
  cursorOn,
  detailsOf,
  visibleRows,
  type Cursor,
  type FleetFigure,
} from "../../../../kernel-lib/src/browser";
import { FigureOverlay } from "../shared/figure-overlay";

/** The overlay of an overview, whose cursor is on a measurement. */
export class Overlay extends FigureOverlay<Cursor> {
  private scrollsOnDraw = false;

  showCursor(figure: FleetFigure, cursor: Cursor | undefined, pointer?: MouseEvent): void {
    if (cursor) this.describe(cursor, detailsOf(figure, cursor), pointer);
    else this.hideCursor();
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
