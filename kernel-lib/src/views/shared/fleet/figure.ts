import { difference } from "d3-array";
import { countOf, formatMinute, metricLabel } from "../../../core/format";
import { summarise, type Summary } from "../../../fleet/detect/summary";
import type { Metric, Series } from "../../../fleet/history/history";
import { describeShare, describeTest, NO_VERDICT_HERE } from "../captions";
import { Column } from "../column";
import type { Drawing, Surface } from "../drawing";
import { drawKey } from "../key";
import { textWidth } from "../text-layout";
import type { Theme } from "../theme";
import { changeLabels } from "./change-labels";
import { drawHeatmap, heatmapKey, labelsAllRows, seriesLabel, type Heatmap } from "./heatmap";
import { MOST_IN_ORDER, visibleRows, type FleetModel } from "./model";
import { paletteOf } from "./palette";
import { drawPanel, panelKey, type Panel } from "./panel";
import { Timeline } from "./timeline";

/** One Vega spec for heatmap and evolution, so that they line up and are saved together. */
export interface FleetFigure extends Drawing {
  readonly model: FleetModel;
  readonly timeline: Timeline;
  readonly heatmap?: Heatmap;
  readonly panels: readonly Panel[];
}

const NODES_NAMED = 6;
/** The selected row's label is bold, and about as wide as plain text of this size. */
const BOLD_LABEL_SIZE = 13;

export function drawFleet(model: FleetModel, surface: Surface): FleetFigure {
  const { theme } = surface;
  const column = new Column(surface);
  const left = labelMargin(model, column.width);
  const timeline = new Timeline(model.period, left, column.width - left - 4);

  if (model.history.synthetic) column.synthetic();
  const heatmap = model.state.hasHeatmap
    ? addOverview(column, model, timeline, surface)
    : undefined;
  const panels = model.selected.length > 0 ? addEvolution(column, model, timeline, theme) : [];

  return { ...column.finish(), model, timeline, heatmap, panels };
}

function addOverview(
  column: Column,
  model: FleetModel,
  timeline: Timeline,
  surface: Surface,
): Heatmap | undefined {
  const { theme } = surface;
  const { history, state, settings, scores, tracks } = model;
  const what = state.mode === "raw" ? "measured values" : describeTest(settings);
  column.heading(`${state.cluster} · ${metricsLabel(model.metrics)} · ${what}`);
  if (tracks.length === 0) {
    column.note("No node matches the filter.");
    return undefined;
  }
  const summary = summarise(history, settings, scores, tracks);
  const caveats = caveatsOn(summary, model);
  if (state.zoom) {
    column.note(describeZoom(model));
    if (caveats.length > 0) column.note(`At the end of the history: ${caveats.join(" · ")}`);
  } else column.note([describeCounts(summary, model), ...caveats].join(" · "));

  const palette = paletteOf(model, theme);
  column.add(drawKey(heatmapKey(model, palette, theme), column.top, column.width));
  const heatmap = column.add(drawHeatmap(model, palette, timeline, column.top, surface));
  column.add(timeline.drawAxis(column.top));
  return heatmap;
}

function describeCounts(summary: Summary, { state }: FleetModel): string {
  return state.mode === "raw"
    ? countOf(summary.measurements, "measurement")
    : describeShare(summary);
}

/** Counts the cells on screen, which are also the rows of the CSV file. */
function describeZoom(model: FleetModel): string {
  const { history, settings, scores, tracks, period } = model;
  const shown = tracks.map((track) => ({ ...track, rows: visibleRows(model, track) }));
  const summary = { ...summarise(history, settings, scores, shown), notes: [NO_VERDICT_HERE] };
  return `From ${formatMinute(period[0])} to ${formatMinute(period[1])}: ${describeCounts(summary, model)}`;
}

function addEvolution(
  column: Column,
  model: FleetModel,
  timeline: Timeline,
  theme: Theme,
): Panel[] {
  const { state, settings, selected, metrics } = model;
  const node = `${state.cluster} · node ${selected[0].series.node}`;
  column.top += state.hasHeatmap ? 6 : 0;
  column.heading(`${node} · ${describeTest(settings)}`);
  if (selected.length > MOST_IN_ORDER) column.note(`${selected.length} series, worst first`);
  column.add(drawKey(panelKey(model, theme), column.top, column.width));
  column.add(changeLabels(model, timeline, column.top, theme));

  const height = selected.length * metrics.length > 2 ? 90 : 130;
  const panels = selected.flatMap((track) =>
    metrics.map((metric) =>
      column.add(drawPanel(model, { track, metric }, timeline, { top: column.top, height }, theme)),
    ),
  );
  column.add(timeline.drawAxis(column.top - 2));
  return panels;
}

/** The nodes whose last cell is no all-clear. Measured values come with no verdict to doubt. */
function caveatsOn(summary: Summary, { state }: FleetModel): string[] {
  const doubts = state.doubts ? summary.doubts : [];
  const nodesOf = (series: readonly { node: string }[]): string[] => [
    ...new Set(series.map(({ node }) => node)),
  ];
  const failing = nodesOf(doubts.filter(({ kind }) => kind === "failed"));
  const spoilt = state.mode === "raw" ? [] : doubts.filter(({ kind }) => kind !== "failed");
  const caveats = [
    ...named("silent", [...difference(nodesOf(summary.silent), failing)]),
    ...named("failing", failing),
    ...named("with anomalies or failed runs in the reference", nodesOf(spoilt)),
  ];
  return failing.length + spoilt.length > 0 ? [...caveats, "see fleetlens alerts"] : caveats;
}

function named(what: string, nodes: readonly string[]): string[] {
  if (nodes.length === 0) return [];
  const more = nodes.length > NODES_NAMED ? ", …" : "";
  return [
    `${countOf(nodes.length, "node")} ${what}: ${nodes.slice(0, NODES_NAMED).join(", ")}${more}`,
  ];
}

export function metricsLabel(metrics: readonly Pick<Metric, "name" | "unit">[]): string {
  return metrics.length > 1 ? metrics.map(({ name }) => name).join(" + ") : metricLabel(metrics[0]);
}

function labelMargin({ tracks, state }: FleetModel, width: number): number {
  // The words for a part are long, and get no room where they are not written.
  const namesParts = state.hasHeatmap && labelsAllRows(tracks.length);
  const labelOf = (series: Series): string =>
    series.part && !namesParts ? series.node : seriesLabel(series);
  const widest = tracks.reduce(
    (most, { series }) => Math.max(most, textWidth(labelOf(series), BOLD_LABEL_SIZE)),
    0,
  );
  return Math.round(Math.max(Math.min(widest + 8, width / 4), 54));
}
