import { marks, type Part } from "../marks";
import { textWidth } from "../text-layout";
import type { Theme } from "../theme";
import type { FleetModel } from "./model";
import { visibleChanges, type Timeline } from "./timeline";

const LANES = 3;
const LANE_HEIGHT = 13;
const LEAST_LABEL_ROOM = 120;

/** Descriptions take turns on a few lines, each cut short where the next on its line begins. */
export function changeLabels(
  model: FleetModel,
  timeline: Timeline,
  top: number,
  theme: Theme,
): Part {
  const changes = visibleChanges(model, timeline, [model.selected[0].series]);
  const lanes = Math.min(changes.length, LANES);
  const xs = changes.map(({ time }) => Math.round(timeline.x(time)) - 0.5);
  const height = lanes * LANE_HEIGHT;
  const right = timeline.left + timeline.width;
  const labels = changes.map(({ description, type }, index) => {
    const text = description || type;
    const x = xs[index];
    const next = xs.at(index + lanes);
    const previous = index >= lanes ? xs[index - lanes] : undefined;
    const roomAfter = (next ?? right) - x - 8;
    // The last on a line may lie too near the edge, and then reads leftwards from its mark.
    const previousEnd =
      previous === undefined ? 0 : previous + textWidth(changes[index - lanes].description, 10);
    const roomBefore = x - previousEnd - 12;
    const flips = !next && roomAfter < Math.min(textWidth(text, 10), roomBefore, LEAST_LABEL_ROOM);
    return {
      x: x + (flips ? -3 : 3),
      y: top + (index % lanes) * LANE_HEIGHT + 10,
      text,
      align: flips ? "right" : "left",
      limit: Math.max(flips ? roomBefore : roomAfter, 1),
    };
  });
  const stems = labels.map(({ y }, index) => ({ x: xs[index], y: y - 8, y2: top + height }));
  return {
    height,
    marks: [
      marks("rule", "change-stem", stems, { stroke: theme.mutedText, strokeOpacity: 0.5 }),
      marks("text", "change-label", labels, { fontSize: 10 }),
    ],
  };
}
