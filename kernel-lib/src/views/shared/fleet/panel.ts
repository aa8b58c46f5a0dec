import { countOf, metricLabel } from "../../../core/format";
import type { Track } from "../../../fleet/account/cadence";
import { isAbnormal, isScored, verdictOf } from "../../../fleet/detect/scores";
import { describePart, type Metric } from "../../../fleet/history/history";
import { glyph, swatch, type KeyEntry } from "../key";
import { framed, marks, type Box, type Part } from "../marks";
import { textWidth } from "../text-layout";
import { inksOf, type Theme } from "../theme";
import type { FleetModel } from "./model";
import { visibleChanges, type Timeline } from "./timeline";

/** One metric of one CPU over time. */
export interface Panel extends Part {
  readonly box: Box;
  readonly track: Track;
  /** The rows on screen. */
  readonly rows: readonly number[];
  pointOf(row: number): { x: number; y: number };
}

const TITLE_HEIGHT = 22;
/** The title is bold, and about as wide as plain text of this size. */
const BOLD_SIZE = 13;
/** Past this many, ordinary measurements are a line instead of points. */
const MOST_POINTS = 1500;

type Style = Record<string, string | number>;

export function pointStyles(theme: Theme): Record<string, Style> {
  const inks = inksOf(theme);
  return {
    normal: { size: 12, fill: inks.point },
    unscored: { size: 12, stroke: inks.hatch, strokeWidth: 1 },
    high: { shape: "triangle-up", size: 64, fill: inks.high },
    low: { shape: "triangle-down", size: 64, fill: inks.low },
    anomalous: { shape: "diamond", size: 64, fill: inks.anomalous },
    outlier: { size: 130, stroke: theme.text, strokeWidth: 1 },
    single: { size: 7, fill: inks.hatch },
  };
}

export function panelKey({ settings }: FleetModel, theme: Theme): KeyEntry[] {
  const styles = pointStyles(theme);
  const entries = (...names: string[]): KeyEntry[] => names.map((n) => glyph(n, styles[n]));
  if (settings.metrics.length > 1) return entries("normal", "anomalous", "unscored", "outlier");
  const isWindowed = settings.window > 1;
  return [
    swatch("prediction region", inksOf(theme).region),
    glyph(isWindowed ? `mean of ${settings.window} jobs` : "normal", styles.normal),
    ...entries("high", "low"),
    isWindowed ? glyph("measurement", styles.single) : glyph("unscored", styles.unscored),
    ...entries("outlier"),
  ];
}

export function drawPanel(
  model: FleetModel,
  { track, metric }: { track: Track; metric: Metric },
  timeline: Timeline,
  { top, height }: { top: number; height: number },
  theme: Theme,
): Panel {
  const { history, scores, settings } = model;
  const box = { left: timeline.left, top: top + TITLE_HEIGHT, width: timeline.width, height };
  const rows = track.rows.filter((row) => timeline.shows(history.time[row]));
  const hasRegion = (row: number): boolean =>
    settings.metrics.length === 1 && isScored(scores.outcome[row]);
  const lower = (row: number): number => scores.mean[row] - scores.margin[row];
  const upper = (row: number): number => scores.mean[row] + scores.margin[row];

  const { domain, y, note } = valueScale(
    box,
    rows.flatMap((row) => [
      ...(scores.marked[row] ? [] : [metric.values[row]]),
      ...(hasRegion(row) ? [lower(row), upper(row)] : []),
    ]),
    rows.filter((row) => scores.marked[row]).map((row) => metric.values[row]),
  );
  const x = (row: number): number => timeline.x(history.time[row]);
  const measuredAt = (row: number): { x: number; y: number } => ({
    x: x(row),
    y: y(metric.values[row]),
  });
  const pointOf = (row: number): { x: number; y: number } =>
    hasRegion(row) ? { x: x(row), y: y(scores.value[row]) } : measuredAt(row);

  const region = rows
    .filter((row) => hasRegion(row) || !scores.marked[row])
    .flatMap((row) =>
      // Some width, or the region of a scored row between two unscored ones would not show.
      [-1.5, 1.5].map((side) => ({
        x: x(row) + side,
        y: y(upper(row)),
        y2: y(lower(row)),
        defined: hasRegion(row),
      })),
    );

  const styles = pointStyles(theme);
  const isWindowed = settings.window > 1 && settings.metrics.length === 1;
  const isCrowded = rows.length > MOST_POINTS;
  const drawn = isCrowded ? rows.filter((row) => isAbnormal(scores.outcome[row])) : rows;
  const verdicts = [...(isWindowed ? [] : ["unscored"]), "normal", "high", "low", "anomalous"];
  const points = (name: string, subset: readonly number[], place = pointOf): object =>
    marks("symbol", `point-${name}`, subset.map(place), styles[name]);
  const part = describePart(track.series);
  const title = `${part && `${part} · `}${metricLabel(metric)}${note}`;
  const changes = visibleChanges(model, timeline, [track.series]).map(({ time }) => {
    const x = Math.round(timeline.x(time)) - 0.5;
    return { x, y: x < textWidth(title, BOLD_SIZE) ? box.top : top };
  });

  return {
    box,
    track,
    rows,
    pointOf,
    height: TITLE_HEIGHT + height + 2,
    marks: [
      marks("area", "region", region, { fill: inksOf(theme).region, interpolate: "step" }),
      valueAxis(box, domain),
      marks("rule", "panel-change", changes, {
        y2: box.top + height,
        stroke: theme.mutedText,
        strokeDash: [3, 3],
      }),
      marks("line", "values", isCrowded ? rows.map(pointOf) : [], {
        stroke: inksOf(theme).point,
        strokeWidth: 0.6,
      }),
      points("single", isWindowed && !isCrowded ? rows : [], measuredAt),
      ...verdicts.map((verdict) =>
        points(
          verdict,
          drawn.filter((row) => verdictOf(scores.outcome[row]) === verdict),
        ),
      ),
      points(
        "outlier",
        rows.filter((row) => scores.marked[row]),
      ),
      marks("text", "panel-title", [{ x: 0, y: box.top - 8, text: title, fontWeight: "bold" }]),
    ],
  };
}

interface ValueScale {
  readonly domain: [number, number];
  readonly y: (value: number) => number;
  /** To follow the title. It is empty if all is on the scale. */
  readonly note: string;
}

/** Fits `values`, and the logged outliers near them. Those farther off would flatten the rest. */
export function valueScale(
  { top, height }: Box,
  values: readonly number[],
  outliers: readonly number[],
): ValueScale {
  const [low, high] = paddedRange(values.length > 0 ? values : outliers);
  const reach = (high - low) / 4;
  const near = outliers.filter((value) => value >= low - reach && value <= high + reach);
  const domain = paddedRange([...values, ...near]);
  const far = outliers.filter((value) => value < domain[0] || value > domain[1]).length;
  const shareOf = (value: number): number => (domain[1] - value) / (domain[1] - domain[0]);
  return {
    domain,
    y: (value) => top + height * Math.min(Math.max(shareOf(value), 0), 1),
    note: far > 0 ? ` · ${countOf(far, "outlier")} off the scale, drawn at its edge` : "",
  };
}

export function paddedRange(values: readonly number[]): [number, number] {
  if (values.length === 0) return [0, 1];
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const padding = (high - low || Math.abs(high) || 1) * 0.07;
  return [low - padding, high + padding];
}

export function valueAxis(box: Box, domain: readonly [number, number]): object {
  const size = Math.max(Math.abs(domain[0]), Math.abs(domain[1]));
  return framed(box, {
    scales: [{ name: "value", type: "linear", domain, range: "height", zero: false }],
    axes: [
      {
        orient: "left",
        scale: "value",
        tickCount: 4,
        grid: true,
        gridOpacity: 0.6,
        aria: false,
        ...((size < 1e-3 || size >= 1e6) && { format: "~e" }),
      },
    ],
  });
}
