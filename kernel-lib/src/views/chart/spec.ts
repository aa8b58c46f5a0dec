import * as v from "valibot";
import { formatMinute, formatNumber } from "../../core/format";
import { SYNTHETIC_LABEL } from "../shared/captions";
import type { Drawing, Surface } from "../shared/drawing";
import { checkAxisTimes, timeAxisLabels } from "../shared/marks";
import { unpack } from "../shared/pack";
import { textWidth, wrap } from "../shared/text-layout";
import { inksOf, vegaConfig, type Theme } from "../shared/theme";
import { finite, validate } from "../shared/validate";
import type { Guide } from "./chart";
import type { Channel, ChartPayload, ChartPoint } from "./kind";

const TYPES = { number: "quantitative", time: "temporal", text: "nominal" } as const;
const HEIGHT = 230;
const BAR_STEP = 16;
const WIDEST = 900;
// Okabe and Ito's set for the colour-blind, with a grey for their black.
const GROUP_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #c9b800 #888888".split(" ");

const coordinate = v.union([finite, v.string()]);
const pointsSchema = v.array(v.tuple([coordinate, coordinate, v.string()]));

export function chartPoints(payload: ChartPayload): ChartPoint[] {
  return validate(pointsSchema, unpack(payload.points));
}

/**
 * The Vega-Lite spec. Fields have fixed names, and the descriptions that Vega-Lite would compile
 * from titles are off, so the user's text is never read as a path or an expression.
 */
export function drawChart(payload: ChartPayload, surface: Surface): Drawing {
  const { theme } = surface;
  const points = chartPoints(payload);
  checkTimes(payload, points);
  const width = Math.min(surface.width, WIDEST);
  const categories = payload.y.type === "text" ? new Set(points.map(([, y]) => y)).size : 0;
  const subtitle = [payload.synthetic ? SYNTHETIC_LABEL : "", payload.subtitle].filter(Boolean);
  const guides = (isBand: boolean): object[] =>
    payload.guides
      .filter(({ to }) => (to !== undefined) === isBand)
      .flatMap((guide) => guideLayers(guide, payload, theme));
  const spec = {
    width,
    height: categories > 0 ? categories * BAR_STEP : HEIGHT,
    autosize: { type: "fit-x", contains: "padding" },
    padding: 8,
    title: {
      text: wrap(payload.title, width, 14).map(asTitle),
      subtitle: wrap(subtitle.join(" · "), width).map(asTitle),
      anchor: "start",
      offset: payload.guides.length > 0 ? 6 : 12,
      color: theme.text,
      font: theme.font,
      subtitleColor: theme.mutedText,
      subtitleFont: theme.font,
      subtitleFontSize: 11,
    },
    config: { ...vegaConfig(theme), view: { stroke: null }, mark: { aria: false } },
    layer: [...guides(true), dataLayer(payload, points, theme, width), ...guides(false)],
  };
  const title = payload.title || `${payload.y.title} by ${payload.x.title}`;
  return { language: "vega-lite", spec, description: [title, ...subtitle].join("\n") };
}

function checkTimes(payload: ChartPayload, points: readonly ChartPoint[]): void {
  for (const [index, axis] of (["x", "y"] as const).entries()) {
    if (payload[axis].type !== "time") continue;
    const guides = payload.guides.filter((guide) => guide.axis === axis);
    checkAxisTimes(guides.flatMap(({ at, to = at }) => [at, to]));
    checkAxisTimes(points.map((point) => Number(point[index])));
  }
}

function dataLayer(
  payload: ChartPayload,
  points: readonly ChartPoint[],
  theme: Theme,
  width: number,
): object {
  const { mark, x, y } = payload;
  // An empty legend would give the figure an infinite size.
  const group = points.length > 0 ? payload.group : undefined;
  const color = inksOf(theme).accent;
  const isFilled = mark !== "line" && mark !== "point";
  const xEncoding = position("x", x, isFilled && y.type === "text", labelsFit(points, width));
  const yEncoding = position("y", y, isFilled && y.type !== "text");
  const tipOf = (point: ChartPoint): string =>
    [describe(x, point[0]), describe(y, point[1]), point[2]].filter(Boolean).join(" · ");
  const marks = {
    bar: { type: "bar", continuousBandSize: 3 },
    histogram: { type: "bar" },
    line: { type: "line", strokeWidth: 1.5 },
    area: { type: "area", opacity: 0.6 },
    point: { type: "circle", size: points.length > 2000 ? 10 : 36, opacity: 0.7 },
  };
  return {
    data: { values: points.map(([x, y, group]) => ({ x, y, group, tip: tipOf([x, y, group]) })) },
    mark: { ...marks[mark], color },
    encoding: {
      x: mark === "histogram" ? { ...xEncoding, bin: { maxbins: 30 } } : xEncoding,
      y:
        mark === "histogram"
          ? { aggregate: "count", axis: { title: asTitle(y.title), tickMinStep: 1, tickCount: 5 } }
          : yEncoding,
      tooltip: mark === "histogram" ? { aggregate: "count" } : { field: "tip" },
      ...(group && {
        color: {
          field: "group",
          sort: null,
          scale: { range: GROUP_COLOURS },
          legend: {
            title: asTitle(group.title),
            orient: "bottom",
            titleOrient: "left",
            columns: 8,
          },
        },
      }),
    },
  };
}

/** Vega takes the titles "if" and "constructor" for names. It draws no space at a title's end. */
function asTitle(text: string): string {
  return text && `${text} `;
}

function labelsFit(points: readonly ChartPoint[], width: number): boolean {
  const labels = [...new Set(points.map(([x]) => String(x)))];
  return labels.every((label) => textWidth(`${label} `) * labels.length < width);
}

function describe({ title, type }: Channel, value: number | string): string {
  if (typeof value === "string") return `${title}: ${value}`;
  return type === "time" ? formatMinute(value) : `${title}: ${formatNumber(value, 6)}`;
}

function position(field: "x" | "y", channel: Channel, fromZero: boolean, isLevel = true): object {
  const { type } = channel;
  const title = asTitle(channel.title);
  const byType = {
    number: { scale: { zero: fromZero }, axis: { title, tickCount: field === "x" ? 10 : 5 } },
    time: { scale: { type: "utc" }, axis: { title: null, format: timeAxisLabels, tickCount: 8 } },
    text: {
      sort: null,
      axis: { title, labelOverlap: field === "x", labelAngle: isLevel ? 0 : -45 },
    },
  };
  return { field, type: TYPES[type], ...byType[type] };
}

function guideLayers(
  { axis, at, to, label }: Guide,
  payload: ChartPayload,
  theme: Theme,
): object[] {
  const data = { values: [{ at, to, label }] };
  const start = { [axis]: { field: "at", type: TYPES[payload[axis].type] } };
  const shape =
    to === undefined
      ? { mark: { type: "rule", color: theme.text, strokeDash: [4, 3] }, encoding: start }
      : {
          mark: { type: "rect", color: inksOf(theme).region },
          encoding: { ...start, [`${axis}2`]: { field: "to" } },
        };
  const placement =
    axis === "x"
      ? { y: -4, align: to === undefined ? "center" : "left" }
      : { x: "width", dy: -3, align: "right" };
  const text = {
    mark: { type: "text", baseline: "bottom", color: theme.text, ...placement },
    encoding: { ...start, text: { field: "label" } },
  };
  return [shape, text].map((layer) => ({ data, ...layer }));
}
