import { least } from "d3-array";
import type { Track } from "../../../fleet/account/cadence";
import { isAbnormal } from "../../../fleet/detect/scores";
import { cursorOn, type Cursor } from "./cursor";
import type { FleetFigure } from "./figure";
import { visibleRows } from "./model";
import type { Period } from "./state";

/** A move of the keyboard's cursor. Steps are positive to the right and downwards. */
export type Move = { readonly along: "time" | "tracks" | "alarms"; readonly steps: number };

/** With no cursor yet, any move lands on the first row's latest measurement. */
export function moveCursor(
  figure: FleetFigure,
  from: Cursor | undefined,
  { along, steps }: Move,
): Cursor | undefined {
  const { model } = figure;
  const rowsOf = (track: Track): readonly number[] =>
    figure.heatmap
      ? visibleRows(model, track)
      : (figure.panels.find((panel) => panel.track === track)?.rows ?? []);
  const tracks = (figure.heatmap ? model.tracks : model.selected).filter(
    (track) => rowsOf(track).length > 0,
  );
  if (tracks.length === 0) return undefined;
  const index = tracks.findIndex(({ series }) => series === from?.track.series);
  const time = from?.time ?? model.period[1];
  const nearestRow = (track: Track): number =>
    least(rowsOf(track), (row) => Math.abs(model.history.time[row] - time)) ?? track.rows[0];
  if (!from || index < 0) return cursorOn(figure, tracks[0], nearestRow(tracks[0]));

  if (along === "tracks") {
    const track = clamped(tracks, index + steps);
    return cursorOn(figure, track, nearestRow(track));
  }
  const track = tracks[index];
  const rows = rowsOf(track);
  const current = from.row !== undefined && rows.includes(from.row) ? from.row : nearestRow(track);
  if (along === "time")
    return cursorOn(figure, track, clamped(rows, rows.indexOf(current) + steps));

  const stops = tracks.flatMap((one) =>
    rowsOf(one)
      .filter((row) => row === current || isAbnormal(model.scores.outcome[row]))
      .map((row) => ({ track: one, row })),
  );
  const stop = stops.at((stops.findIndex(({ row }) => row === current) + steps) % stops.length);
  return stop && cursorOn(figure, stop.track, stop.row);
}

function clamped<T>(items: readonly T[], index: number): T {
  return items[Math.min(Math.max(index, 0), items.length - 1)];
}

const SHORTEST_PERIOD = 1000;

/** The period cut to fit the extent; undefined when it covers it all. */
export function zoomWithin(extent: Period, [from, to]: Period): Period | undefined {
  const length = Math.max(to - from, SHORTEST_PERIOD);
  if (length >= extent[1] - extent[0] - 1) return undefined;
  const start = Math.min(Math.max(from, extent[0]), extent[1] - length);
  return [start, start + length];
}
