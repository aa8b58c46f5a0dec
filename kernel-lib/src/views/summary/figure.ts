import { countOf, formatCount } from "../../core/format";
import { Outcome } from "../../fleet/detect/scores";
import { describeShare, describeTest, NO_VERDICT_HERE } from "../shared/captions";
import { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { NO_ROW, paintCells, TALLEST_BAND, USUAL_HEIGHT, type Cells } from "../shared/fleet/cells";
import { metricsLabel } from "../shared/fleet/figure";
import { HEADROOM, heatmapKey, markStyles } from "../shared/fleet/heatmap";
import { rawPalette, scorePalette, type Palette } from "../shared/fleet/palette";
import { settingsOf } from "../shared/fleet/state";
import { Timeline } from "../shared/fleet/timeline";
import { drawKey } from "../shared/key";
import { marks, type Box } from "../shared/marks";
import { textWidth } from "../shared/text-layout";
import type { SummaryGrid } from "./grid";
import type { SummaryModel } from "./grid-codec";

export interface SummaryFigure extends Drawing, SummaryModel {
  readonly timeline: Timeline;
  readonly box: Box;
  /** Its owners are cells of the grid. */
  readonly pixels: Omit<Cells, "bandOf">;
}

const LABEL_SPACING = 14;
const MOST_DOTS = 5000;

export function testedMetrics({ grid, state }: SummaryModel): SummaryGrid["metrics"] {
  return settingsOf(state).metrics.flatMap((name) =>
    grid.metrics.filter((one) => one.name === name),
  );
}

export function drawSummary(model: SummaryModel, surface: Surface): SummaryFigure {
  const { grid, state } = model;
  const { theme } = surface;
  const settings = settingsOf(state);
  const metrics = testedMetrics(model);
  const isRaw = state.mode === "raw";
  const palette = isRaw
    ? rawPalette(grid.cells.value, metrics[0].unit, grid.rawScale)
    : scorePalette(grid.cells, settings, state, theme);

  const column = new Column(surface);
  if (grid.synthetic) column.synthetic();
  const what = isRaw ? "measured values" : describeTest(settings);
  column.heading(`${state.cluster} · ${metricsLabel(metrics)} · ${what}`);
  for (const note of notesOn(model)) column.note(note);
  column.add(drawKey(heatmapKey(model, palette, theme), column.top, column.width));

  const widest = Math.max(...grid.bands.map(({ node }) => textWidth(node, 11)), 0);
  const left = Math.round(Math.max(Math.min(widest + 8, column.width / 4), 54));
  const timeline = new Timeline(grid.period, left, column.width - left - 4);
  const pixels = placePixels(grid, palette, timeline.width);
  const height = pixels.bands * pixels.bandHeight;
  const box = { left, top: column.top + HEADROOM, width: timeline.width, height };
  const layout = { ...model, timeline, box, pixels };
  if (grid.bands.length > 0) {
    column.add({ height: HEADROOM + height, marks: heatmapMarks(layout, palette, surface) });
    column.add(timeline.drawAxis(column.top));
  }
  return { ...column.finish(), ...layout };
}

function notesOn({ grid, state }: SummaryModel): string[] {
  const { series, measurements, scored, abnormal } = grid.counts;
  if (series === 0) return ["No node matches the filter."];
  const isRaw = state.mode === "raw";
  const perBand = formatCount(Math.ceil(series / Math.max(grid.bands.length, 1)));
  const share = describeShare({
    scored,
    abnormal,
    abnormalShare: abnormal / scored,
    expectedShare: 1 - state.confidence,
    notes: [NO_VERDICT_HERE],
  });
  return [
    `Summary of ${countOf(measurements, "measurement")} in ${formatCount(series)} series, up to ` +
      `${perBand} to a row. Each cell is the most extreme ${isRaw ? "value" : "score"} in it.`,
    ...(isRaw ? [] : [share]),
    ...(grid.changesLeftOut > 0
      ? [`Not drawn: ${countOf(grid.changesLeftOut, "earlier change")}.`]
      : []),
  ];
}

/** In a figure narrower than the grid, the most urgent cell takes the pixel. */
function placePixels(grid: SummaryGrid, palette: Palette, width: number): SummaryFigure["pixels"] {
  const { columns } = grid;
  const bands = grid.bands.length;
  const owners = new Int32Array(bands * width).fill(NO_ROW);
  grid.cells.outcome.forEach((outcome, cell) => {
    if (outcome === Outcome.absent) return;
    const offset = Math.floor(cell / columns) * width;
    const from = Math.floor(((cell % columns) * width) / columns);
    const to = Math.max(Math.floor((((cell % columns) + 1) * width) / columns), from + 1);
    for (let pixel = offset + from; pixel < offset + to; pixel++) {
      const rival = owners[pixel];
      if (rival === NO_ROW || palette.urgency(cell) > palette.urgency(rival)) owners[pixel] = cell;
    }
  });
  const bandHeight = Math.min(Math.round(USUAL_HEIGHT / bands), TALLEST_BAND);
  return { width, bands, bandHeight, owners };
}

function heatmapMarks(
  { grid, timeline, box, pixels }: Omit<SummaryFigure, keyof Drawing>,
  palette: Palette,
  { theme, rasterToUrl }: Surface,
): object[] {
  const { left, top, width, height } = box;
  const yOf = (band: number): number => top + band * pixels.bandHeight;
  const styles = markStyles(theme);
  const url = rasterToUrl(paintCells(pixels, palette, theme));
  const strokes = grid.changes.flatMap(({ time, bands }) =>
    bands.map(([from, to]) => ({
      x: Math.round(timeline.x(time)) - 0.5,
      y: yOf(from),
      y2: yOf(to),
    })),
  );
  const dots = grid.cells.marked
    .flatMap((marked, cell) => (marked ? [cell] : []))
    .slice(0, MOST_DOTS)
    .map((cell) => ({
      x: left + (((cell % grid.columns) + 0.5) * width) / grid.columns,
      y: yOf(Math.floor(cell / grid.columns) + 0.5),
    }));
  const stride = Math.ceil(LABEL_SPACING / pixels.bandHeight);
  const labels = grid.bands.flatMap(({ node }, band) =>
    band % stride === 0 ? [{ y: yOf(band + 0.5) + 1, text: node }] : [],
  );
  const labelStyle = { align: "right", baseline: "middle", fontSize: 10, fill: theme.mutedText };
  return [
    marks("image", "cells", [{ url }], { x: left, y: top, width, height, smooth: false }),
    marks("symbol", "outlier", dots, styles.outlier),
    marks("rule", "change", strokes, { stroke: theme.text }),
    marks(
      "symbol",
      "change-head",
      strokes.map(({ x, y }) => ({ x, y: y - 3 })),
      styles.change,
    ),
    marks("text", "row-label", labels, { ...labelStyle, x: left - 5, limit: left - 6 }),
  ];
}
