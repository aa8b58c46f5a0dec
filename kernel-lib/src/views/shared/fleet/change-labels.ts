import { greatest, max, range, sum } from "d3-array";
import { marks, type Part } from "../marks";
import { textWidth } from "../text-layout";
import type { Theme } from "../theme";
import type { FleetModel } from "./model";
import { visibleChanges, type Timeline } from "./timeline";

const LANES = 4;
const LANE_HEIGHT = 13;
const FONT_SIZE = 10;
const GAP = 3;
/** Less than this would hold little but the ellipsis. */
const LEAST_ROOM = 24;

interface Flag {
  readonly x: number;
  readonly text: string;
}

interface Label extends Flag {
  /** From the bottom. */
  readonly lane: number;
  /** In pixels, from its stem to whatever it must not touch. */
  readonly room: number;
  readonly readsLeftwards: boolean;
}

/** Descriptions as flags on stems, stepped so that no stem or text crosses another text. */
export function changeLabels(
  model: FleetModel,
  timeline: Timeline,
  top: number,
  theme: Theme,
): Part {
  const flags = visibleChanges(model, timeline, [model.selected[0].series])
    .map(({ time, description, type }) => ({
      x: Math.round(timeline.x(time)) - 0.5,
      text: description || type,
    }))
    .sort((a, b) => a.x - b.x);
  const labels = placeLabels(flags, timeline);
  const height = (max(labels, ({ lane }) => lane + 1) ?? 0) * LANE_HEIGHT;
  const yOf = (lane: number): number => top + height - lane * LANE_HEIGHT - 3;
  const stems = labels.map(({ x, lane }) => ({ x, y: yOf(lane) - 8, y2: top + height }));
  const texts = labels.map(({ x, text, lane, room, readsLeftwards }) => ({
    x: x + (readsLeftwards ? -GAP : GAP),
    y: yOf(lane),
    text,
    align: readsLeftwards ? "right" : "left",
    limit: room,
  }));
  return {
    height,
    marks: [
      marks("rule", "change-stem", stems, { stroke: theme.mutedText, strokeOpacity: 0.5 }),
      marks("text", "change-label", texts, { fontSize: FONT_SIZE }),
    ],
  };
}

/** The last few may lie too near the edge, and read leftwards if more can then be read. */
function placeLabels(flags: readonly Flag[], { left, width }: Timeline): Label[] {
  const layouts = range(Math.min(flags.length, LANES) + 1).map((turned) => {
    const split = flags.length - turned;
    const [before, after] = [flags.slice(0, split), flags.slice(split)];
    const between = split > 0 && turned > 0 ? (flags[split - 1].x + flags[split].x) / 2 : left;
    const border = turned === 0 ? left + width : between;
    return [...stepped(before.reverse(), border, false).reverse(), ...stepped(after, border, true)];
  });
  // By the root, the starts of two labels are worth more than the whole of one.
  const legibility = (labels: Label[]): number =>
    sum(labels, ({ text, room }) => Math.sqrt(Math.min(room, textWidth(text, FONT_SIZE))));
  return greatest(layouts, legibility) ?? [];
}

/** Flags that point at `edge`, the nearest first. Each flies above those that it reaches over. */
function stepped(flags: readonly Flag[], edge: number, readsLeftwards: boolean): Label[] {
  const labels: Label[] = [];
  for (const flag of flags) {
    const roomTo = (x: number): number => Math.abs(x - flag.x) - 2 * GAP;
    const roomUnder = (lane: number): number =>
      roomTo(labels.findLast((other) => other.lane >= lane)?.x ?? edge);
    const wanted = Math.min(textWidth(flag.text, FONT_SIZE), roomUnder(LANES - 1));
    const lane = range(LANES).find((one) => roomUnder(one) >= wanted) ?? 0;
    const room = roomUnder(lane);
    if (room >= Math.min(LEAST_ROOM, textWidth(flag.text, FONT_SIZE))) {
      labels.push({ ...flag, lane, room, readsLeftwards });
    }
  }
  return labels;
}
