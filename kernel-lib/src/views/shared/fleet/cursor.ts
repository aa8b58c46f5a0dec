import { least } from "d3-array";
import type { Track } from "../../../fleet/account/cadence";
import { contains, type Box } from "../marks";
import { NO_ROW } from "./cells";
import type { FleetFigure } from "./figure";

/** What the pointer or the keyboard is on. Without a row, it is on a missing cell. */
export interface Cursor {
  readonly track: Track;
  readonly row?: number;
  readonly time: number;
  /** What to outline, in the figure's pixels. */
  readonly box: Box;
}

const POINT_RADIUS = 6;

export function cursorAt(figure: FleetFigure, x: number, y: number): Cursor | undefined {
  const { heatmap, model, timeline } = figure;
  // A row's label counts as part of the row.
  if (heatmap && contains({ ...heatmap.box, left: 0, width: Infinity }, x, y)) {
    const { cells, box } = heatmap;
    const band = Math.floor((y - box.top) / cells.bandHeight);
    const column = Math.floor(x - box.left);
    const row = contains(box, x, y) ? cells.owners[band * cells.width + column] : NO_ROW;
    const track = model.tracks.find(({ series }, index) =>
      row === NO_ROW ? cells.bandOf(index) === band : row >= series.start && row < series.end,
    );
    if (!track) return undefined;
    if (row !== NO_ROW) return cursorOn(figure, track, row);
    const top = box.top + band * cells.bandHeight;
    return { track, time: timeline.time(x), box: { ...box, top, height: cells.bandHeight } };
  }
  const panel = figure.panels.find(({ box }) => contains(box, x, y));
  const row = least(panel?.rows ?? [], (candidate) => {
    const point = panel?.pointOf(candidate) ?? { x, y };
    return Math.hypot(point.x - x, (point.y - y) / 4);
  });
  if (!panel || row === undefined) return undefined;
  const box = around(panel.pointOf(row));
  return { track: panel.track, row, time: model.history.time[row], box };
}

/** The cursor on a row's cell or, with no heatmap, on its point. */
export function cursorOn(figure: FleetFigure, track: Track, row: number): Cursor | undefined {
  const { heatmap, model, timeline } = figure;
  const time = model.history.time[row];
  if (!heatmap) {
    const panel = figure.panels.find((candidate) => candidate.track === track);
    return panel && { track, row, time, box: around(panel.pointOf(row)) };
  }
  const { cells, box } = heatmap;
  const left = Math.max(timeline.x(time), box.left);
  const right = Math.min(timeline.x(model.ends[row]), box.left + box.width);
  const top = box.top + cells.bandOf(model.tracks.indexOf(track)) * cells.bandHeight;
  const width = Math.max(right - left, 3);
  return { track, row, time, box: { left, top, width, height: cells.bandHeight } };
}

function around({ x, y }: { x: number; y: number }): Box {
  const size = 2 * POINT_RADIUS;
  return { left: x - POINT_RADIUS, top: y - POINT_RADIUS, width: size, height: size };
}
