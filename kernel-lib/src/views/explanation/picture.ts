import { metricLabel } from "../../core/format";
import type { Trace } from "../../fleet/detect/trace";
import { appliesTo, findMetric, type Metric } from "../../fleet/history/history";
import { Column } from "../shared/column";
import type { Drawing, Surface } from "../shared/drawing";
import { pointStyles, valueAxis, valueScale } from "../shared/fleet/panel";
import { Timeline } from "../shared/fleet/timeline";
import { drawKey, glyph, swatch } from "../shared/key";
import { marks, type Part } from "../shared/marks";
import { inksOf, type Theme } from "../shared/theme";
import { stepsOf } from "./steps";

const LEFT = 54;
const TITLE_HEIGHT = 24;
/** How many measurements before the reference are shown, to give its start a context. */
const EARLIER_SHOWN = 8;
const MOST_POINTS = 1500;

interface Group {
  readonly name: string;
  readonly rows: readonly number[];
  readonly style: Record<string, string | number>;
}

/** The steps and the picture in one figure, for readers without the extension. */
export function drawExplanation(trace: Trace, surface: Surface): Drawing {
  const { title, facts } = stepsOf(trace);
  const column = new Column(surface);
  if (trace.history.synthetic) column.synthetic();
  column.heading(title);
  facts.forEach(([name, text], index) => column.note(`${index + 1}. ${name}: ${text}`));
  column.top += 6;
  addPicture(column, trace);
  return column.finish();
}

export function drawPicture(trace: Trace, surface: Surface): Drawing {
  const column = new Column(surface);
  if (trace.history.synthetic) column.synthetic();
  addPicture(column, trace);
  return { ...column.finish(), description: "The measurement, after those of its reference." };
}

function addPicture(column: Column, trace: Trace): void {
  const { history, settings, row, workings } = trace;
  const { theme } = column;
  const groups = groupsOf(trace, theme);
  const first = groups.reduce((least, { rows }) => Math.min(least, rows[0]), row);
  const [from, to] = [history.time[first], history.time[row]];
  const slack = (to - from) * 0.03 || 3_600_000;
  const timeline = new Timeline([from - slack, to + slack], LEFT, column.width - LEFT - 4);
  const key = groups.map(({ name, style }) => glyph(name, style));
  if (workings?.kind === "single") key.push(swatch("region", inksOf(theme).region));
  column.add(drawKey(key, column.top, column.width));
  for (const name of settings.metrics) {
    column.add(drawStrip(trace, findMetric(history, name), groups, timeline, column));
  }
  column.add(timeline.drawAxis(column.top));
}

function groupsOf(trace: Trace, theme: Theme): Group[] {
  const { series, scores, settings, row, reference, window, leftOut, result } = trace;
  const styles = pointStyles(theme);
  const { accent } = inksOf(theme);
  const start = Math.min(reference.at(0) ?? row, window[0], leftOut.at(0) ?? row);
  const earlier = Array.from({ length: EARLIER_SHOWN }, (_, i) => start - EARLIER_SHOWN + i).filter(
    (one) => one >= series.start && scores.outcome[one] && !scores.marked[one],
  );
  const stride = Math.ceil(reference.length / MOST_POINTS);
  const isAveraged = settings.window > 1 && trace.workings !== undefined;
  const isAlarm = result.verdict !== "normal" && result.verdict !== "unscored";
  const groups: Group[] = [
    { name: "before the change", rows: earlier, style: styles.unscored },
    { name: "reference", rows: reference.filter((_, i) => i % stride === 0), style: styles.normal },
    { name: "outlier", rows: leftOut, style: { shape: "cross", size: 36, fill: theme.mutedText } },
    { name: "window", rows: settings.window > 1 ? window : [], style: { size: 22, fill: accent } },
    {
      name: isAveraged ? "its mean" : "this measurement",
      rows: [row],
      style: {
        ...(isAlarm ? styles[result.verdict] : { shape: "square", fill: accent }),
        size: 90,
      },
    },
  ];
  return groups.filter(({ rows }) => rows.length > 0);
}

function drawStrip(
  trace: Trace,
  metric: Metric,
  groups: readonly Group[],
  timeline: Timeline,
  { top, theme }: Column,
): Part {
  const { history, series, settings, result, workings, row } = trace;
  const height = settings.metrics.length > 1 ? 80 : 150;
  const box = { left: timeline.left, top: top + TITLE_HEIGHT, width: timeline.width, height };
  const joint =
    workings?.kind === "joint" && workings.metrics[settings.metrics.indexOf(metric.name)];
  const { value, mean } = joint || result;
  const { lower, upper } = result;
  const region = lower === null || upper === null ? [] : [[lower, upper]];
  const valuesOf = (rows: readonly number[]): number[] => rows.map((one) => metric.values[one]);
  const kept = groups.flatMap(({ rows }) => (rows === trace.leftOut ? [] : valuesOf(rows)));
  const { domain, y, note } = valueScale(box, [...kept, ...region.flat()], valuesOf(trace.leftOut));
  const across = { x: box.left, x2: box.left + box.width };
  const changes = history.changes
    .filter((change) => appliesTo(change, series) && timeline.shows(change.time))
    .map(({ time }) => ({ x: timeline.x(time), y: box.top, y2: box.top + height }));
  const points = groups.map(({ rows, style }, index) => {
    const isTested = index === groups.length - 1;
    const places = rows.map((one) => ({
      x: timeline.x(history.time[one]),
      y: y(isTested ? (value ?? metric.values[row]) : metric.values[one]),
    }));
    return marks("symbol", "explained-point", places, style);
  });
  const bands = region.map(([low, high]) => ({ ...across, y: y(high), y2: y(low) }));
  const stroke = theme.mutedText;
  return {
    height: TITLE_HEIGHT + height,
    marks: [
      marks("rect", "explained-region", bands, { fill: inksOf(theme).region }),
      valueAxis(box, domain),
      marks("rule", "explained-mean", mean === null ? [] : [{ ...across, y: y(mean) }], { stroke }),
      marks("rule", "explained-change", changes, { stroke, strokeDash: [3, 3] }),
      ...points,
      marks("text", "explained-metric", [
        { x: 0, y: box.top - 9, text: metricLabel(metric) + note },
      ]),
    ],
  };
}
