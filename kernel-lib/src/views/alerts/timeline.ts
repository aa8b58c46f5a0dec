import { extent, max, sort } from "d3-array";
import { DAY } from "../../core/time/zones";
import type { Column } from "../shared/column";
import { Timeline } from "../shared/fleet/timeline";
import { drawKey, glyph, swatch } from "../shared/key";
import { marks, type Box } from "../shared/marks";
import { shorten, textWidth } from "../shared/text-layout";
import { inksOf } from "../shared/theme";
import type { AlertBoard, BoardAlert } from "./stored";
import { titleOf } from "./words";

export const TIMELINE_ROWS = 15;
const ROW_HEIGHT = 18;
const BAR_HEIGHT = 10;
const LABEL_SHARE = 0.42;
const RIGHT_MARGIN = 14;

/** The order of the timeline: the latest to begin comes first. */
export function latestFirst({ alerts }: AlertBoard): BoardAlert[] {
  return sort(alerts, ({ since }) => -since);
}

/** Draws a bar for each of `shown`, and gives the box of each row. */
export function addTimeline(
  figure: Column,
  board: AlertBoard,
  shown: readonly BoardAlert[],
): Box[] {
  const { theme, width } = figure;
  const inks = inksOf(theme);
  const periods = new Map(board.periods);
  const endOf = ({ resolved, since, cluster }: BoardAlert): number =>
    resolved ?? periods.get(cluster)?.[1] ?? since;
  // One page of many alerts may be of a few days in years.
  const isPage = shown.length < board.alerts.length;
  const times = isPage
    ? shown.flatMap((alert) => [alert.since, endOf(alert)])
    : [...periods.values()].flat();
  const [first = 0, latest = 0] = extent(times);
  const longest = max(shown, (alert) => textWidth(titleOf(alert, board))) ?? 0;
  const left = Math.min(longest + 12, width * LABEL_SHARE);
  const period = [first < latest ? first : latest - 7 * DAY, latest] as const;
  const timeline = new Timeline(period, left, width - left - RIGHT_MARGIN);

  const colours = { fault: inks.high, notice: inks.low, resolved: inks.hatch };
  const colourOf = ({ resolved, severity, acknowledged }: BoardAlert): string =>
    resolved !== null ? colours.resolved : acknowledged ? inks.warning : colours[severity];
  const rows = shown.map((alert, index) => {
    const [x, opened] = [timeline.x(alert.since), timeline.x(alert.opened)];
    const end = timeline.x(endOf(alert));
    const y = figure.top + (index + 0.5) * ROW_HEIGHT;
    return { alert, x, opened: Math.min(opened, end - 3), end, y, fill: colourOf(alert) };
  });
  const labels = rows.map(({ alert, y }) => ({
    y,
    text: shorten(titleOf(alert, board), Math.floor((left - 10) / textWidth("0"))),
    fill: alert.resolved === null ? theme.text : theme.mutedText,
  }));
  const lanes = rows.map(({ y }) => ({ y }));
  const waits = rows.map(({ x, opened, y, fill }) => ({ x, x2: Math.max(opened, x), yc: y, fill }));
  const bars = rows.map(({ opened, end, y, fill }) => ({ x: opened, x2: end, yc: y, fill }));
  const tips = rows
    .filter(({ alert }) => alert.resolved === null)
    .map(({ end, y, fill }) => ({ x: end + 2, y, fill }));
  figure.add({
    marks: [
      marks("rule", "lane", lanes, { x: left, x2: left + timeline.width, stroke: theme.grid }),
      marks("text", "alert-label", labels, { x: 2, baseline: "middle" }),
      marks("rect", "alert-wait", waits, { height: 3 }),
      marks("rect", "alert-bar", bars, { height: BAR_HEIGHT }),
      marks("symbol", "alert-tip", tips, { shape: "triangle-right", size: 100 }),
    ],
    height: rows.length * ROW_HEIGHT + 2,
  });
  figure.add(timeline.drawAxis(figure.top));

  const used = new Set(board.alerts.map(colourOf));
  const meanings = [
    ["open fault", colours.fault],
    ["acknowledged", inks.warning],
    ["open notice", colours.notice],
    ["resolved", colours.resolved],
  ].filter(([, colour]) => used.has(colour));
  const wait = { shape: "stroke", size: 140, stroke: theme.mutedText, strokeWidth: 3 };
  const key = meanings.map(([label, colour]) => swatch(label, colour));
  figure.add(drawKey([...key, glyph("begun, not yet opened", wait)], figure.top, width));
  return rows.map(({ y }) => ({ left: 0, top: y - ROW_HEIGHT / 2, width, height: ROW_HEIGHT }));
}
