import { joinKey } from "../../core/names";
import { isAbnormal } from "../../fleet/detect/scores";
import type { Incident } from "../../fleet/incidents/incident";
import { cursorOn } from "../shared/fleet/cursor";
import type { FleetFigure } from "../shared/fleet/figure";
import { visibleRows, type FleetModel } from "../shared/fleet/model";
import type { Box } from "../shared/marks";

/** Around an incident's cells on screen: those of a transient's jobs, or all since a shift. */
export function boxesOf(figure: FleetFigure, incident: Incident): Box[] {
  const { model } = figure;
  if (model.state.cluster !== incident.cluster) return [];
  const cpus = new Set(incident.cpus.map(({ node, cpu }) => joinKey([node, cpu])));
  const from = incident.time.getTime();
  const to = incident.kind === "shift" ? Infinity : (incident.end?.getTime() ?? Infinity);
  const { time } = model.history;
  const boxes: Box[] = [];
  for (const track of model.tracks) {
    if (!cpus.has(joinKey([track.series.node, track.series.cpu]))) continue;
    const rows = visibleRows(model, track).filter((row) => time[row] >= from && time[row] <= to);
    if (rows.length === 0) continue;
    const [first, last] = [rows[0], rows[rows.length - 1]].map(
      (row) => cursorOn(figure, track, row)?.box,
    );
    if (!first || !last) continue;
    const box = { ...first, width: last.left + last.width - first.left };
    const above = boxes.at(-1);
    if (above && box.top <= above.top + above.height) boxes[boxes.length - 1] = union(above, box);
    else boxes.push(box);
  }
  return boxes;
}

/** The alarms on screen that are not logged as outliers. */
export function countAlarms(model: FleetModel): number {
  const { outcome, marked } = model.scores;
  return model.tracks
    .flatMap((track) => visibleRows(model, track))
    .filter((row) => isAbnormal(outcome[row]) && !marked[row]).length;
}

function union(above: Box, below: Box): Box {
  const left = Math.min(above.left, below.left);
  const right = Math.max(above.left + above.width, below.left + below.width);
  return {
    left,
    top: above.top,
    width: right - left,
    height: below.top + below.height - above.top,
  };
}
