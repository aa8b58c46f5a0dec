import { formatDay, formatMinute, formatNumber, withUnit } from "../../core/format";
import { toCsv } from "../../core/table/write-csv";
import { isAbnormal, isScored, Outcome, verdictOf } from "../../fleet/detect/scores";
import type { Details, Fact } from "../shared/details";
import { NO_ROW } from "../shared/fleet/cells";
import { CHANGE_REACH, scoreFacts, seriesTitle } from "../shared/fleet/details";
import { zoomWithin, type Move } from "../shared/fleet/navigation";
import { contains, type Box } from "../shared/marks";
import { testedMetrics, type SummaryFigure } from "./figure";
import type { SummaryModel } from "./grid-codec";
import type { SummaryState } from "./protocol";

export interface GridCursor {
  readonly cell: number;
  /** What to outline, in the figure's pixels. */
  readonly box: Box;
}

export function cellAt(figure: SummaryFigure, x: number, y: number): GridCursor | undefined {
  const { box, pixels, grid } = figure;
  if (!contains(box, x, y)) return undefined;
  const band = Math.floor((y - box.top) / pixels.bandHeight);
  const owner = pixels.owners[band * pixels.width + Math.floor(x - box.left)];
  const column = Math.floor(((x - box.left) * grid.columns) / box.width);
  return cursorOn(figure, owner === NO_ROW ? band * grid.columns + column : owner);
}

function cursorOn({ box, pixels, grid }: SummaryFigure, cell: number): GridCursor {
  const width = box.width / grid.columns;
  const left = box.left + (cell % grid.columns) * width;
  const top = box.top + Math.floor(cell / grid.columns) * pixels.bandHeight;
  return { cell, box: { left, top, width, height: pixels.bandHeight } };
}

/** With no cursor yet, a move starts from the first band's latest cell. */
export function moveOnGrid(
  figure: SummaryFigure,
  from: GridCursor | undefined,
  move: Move,
): GridCursor | undefined {
  const { columns, bands, cells } = figure.grid;
  if (bands.length === 0) return undefined;
  if (move.along === "alarms") {
    const alarms = cells.outcome.flatMap((outcome, cell) => (isAbnormal(outcome) ? [cell] : []));
    if (move.steps < 0) alarms.reverse();
    const next = alarms.find((cell) => from && (cell - from.cell) * move.steps > 0) ?? alarms.at(0);
    return next === undefined ? from : cursorOn(figure, next);
  }
  if (!from) return cursorOn(figure, columns - 1);
  const stepped = (at: number, along: Move["along"], count: number): number =>
    move.along === along ? Math.min(Math.max(at + move.steps, 0), count - 1) : at;
  const band = stepped(Math.floor(from.cell / columns), "tracks", bands.length);
  return cursorOn(figure, band * columns + stepped(from.cell % columns, "time", columns));
}

/** Undefined for an empty cell. */
export function nodeAt({ grid }: SummaryModel, cell: number): string | undefined {
  const { outcome, series } = grid.cells;
  return outcome[cell] === Outcome.absent ? undefined : grid.series[series[cell]].node;
}

export function cellDetails(figure: SummaryFigure, { cell, box }: GridCursor): Details {
  const { grid, state, timeline } = figure;
  const band = Math.floor(cell / grid.columns);
  const changes = grid.changes
    .filter(({ time }) => Math.abs(timeline.x(time) - box.left) <= CHANGE_REACH)
    .filter(({ bands }) => bands.some(([from, to]) => band >= from && band < to))
    .map(({ time, description }): Fact => ["change", `${formatDay(time)}: ${description}`]);
  const { outcome, marked, score, value, time, series } = grid.cells;
  if (outcome[cell] === Outcome.absent) {
    const missing: Fact = [
      "missing",
      `no measurement around ${formatDay(timeline.time(box.left))}`,
    ];
    return { title: state.cluster, facts: [missing, ...changes] };
  }
  const [metric] = testedMetrics(figure);
  return {
    title: seriesTitle({ cluster: state.cluster, ...grid.series[series[cell]] }),
    facts: [
      ["summary", "the most extreme measurement of this cell"],
      ["time", formatMinute(time[cell])],
      [metric.name, withUnit(formatNumber(value[cell], 7), metric.unit)],
      ...(isScored(outcome[cell])
        ? scoreFacts(score[cell], verdictOf(outcome[cell]), metric)
        : [["verdict", "unscored"] as const]),
      ...(marked[cell] ? [["outlier", "logged"] as const] : []),
      ...changes,
    ],
  };
}

/** The time and the rows under `area`, which may reach past the heatmap to zoom out. */
export function zoomTo(
  { grid, state, timeline, box, pixels }: SummaryFigure,
  area: Box,
): Partial<SummaryState> {
  const period = [timeline.time(area.left), timeline.time(area.left + area.width)] as const;
  const rowAt = (y: number, round: (band: number) => number): number => {
    const band = round((y - box.top) / pixels.bandHeight);
    return Math.max(grid.bands[0].from + Math.ceil((band * grid.counts.series) / pixels.bands), 0);
  };
  const rows = {
    from: rowAt(area.top, Math.floor),
    to: rowAt(area.top + area.height, Math.ceil),
    rankedOver: state.rows?.rankedOver ?? grid.period,
  };
  return { zoom: zoomWithin(grid.extent, period), rows };
}

/** The measurement of each cell, once, with the digits that the summary keeps. */
export function summaryCsv(model: SummaryModel): string {
  const { cells, series, synthetic } = model.grid;
  const rows = cells.outcome.flatMap((outcome, cell) => {
    const key = (at: number): string => `${cells.series[at]} ${cells.time[at]}`;
    if (outcome === Outcome.absent || key(cell) === key(cell - 1)) return [];
    const { node, cpu } = series[cells.series[cell]];
    const score = isScored(outcome) ? cells.score[cell] : null;
    const time = new Date(cells.time[cell]).toISOString();
    const facts = [cells.marked[cell] === 1, score, verdictOf(outcome), cells.value[cell]];
    return [[model.state.cluster, node, cpu, time, ...facts, ...(synthetic ? [true] : [])]];
  });
  const measured = `measured ${testedMetrics(model)[0].name}`;
  const names = ["cluster", "node", "cpu", "time", "outlier", "score", "verdict", measured];
  return toCsv([...names, ...(synthetic ? ["synthetic"] : [])], rows);
}
