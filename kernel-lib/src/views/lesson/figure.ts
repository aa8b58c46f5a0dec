import { SYNTHETIC_LABEL } from "../shared/captions";
import type { Drawing, Surface } from "../shared/drawing";
import { drawKey, drawText, type KeyEntry } from "../shared/key";
import { marks, type Part } from "../shared/marks";
import { textWidth } from "../shared/text-layout";
import { inksOf, vegaConfig, type Theme } from "../shared/theme";
import { drawPlot, keyEntry } from "./draw-plot";
import { PlotFrame } from "./frame";
import type { Fact, Handle, Lesson, Values } from "./lesson";
import type { Plot } from "./plot";

export const PADDING = 8;
const WIDEST = 900;
const NARROWEST_PLOT = 330;
const PLOT_HEIGHT = 220;
const TITLE_HEIGHT = 20;
const MARGIN = { left: 52, right: 14, top: 8, bottom: 40 };
const BOLD_STRETCH = 1.12;
const FACT = { height: 42, gap: 22, fontSize: 15 };

export interface LessonFigure extends Drawing {
  readonly grips: readonly Grip[];
  /** The read-out, as a sentence. */
  readonly readout: string;
}

/** A handle, and where it is drawn, in pixels inside the padding. */
export interface Grip {
  readonly handle: Handle;
  readonly frame: PlotFrame;
  readonly x: number;
  readonly y: number;
}

export function drawLesson(lesson: Lesson, values: Values, surface: Surface): LessonFigure {
  const { theme } = surface;
  const width = Math.min(surface.width, WIDEST) - 2 * PADDING;
  const scene = lesson.scene(values);
  const drawn: object[] = [];
  let top = 0;
  const add = (part: Part): void => {
    drawn.push(...part.marks);
    top += part.height;
  };

  const heading = { fill: theme.text, fontSize: 14, fontWeight: "bold" } as const;
  add(drawText(lesson.question, heading, top, width));
  const labels = lesson.synthetic ? [SYNTHETIC_LABEL] : [];
  add(drawText(labels.join(), { fill: inksOf(theme).warning, fontSize: 11 }, top, width));
  const { frames, ...plots } = drawPlots(scene.plots, top, width, theme);
  add(plots);
  add(drawKey(keyOf(scene.plots, theme), top, width));
  add(drawReadout(scene.readout, top, width, theme));

  const grips = (scene.handles ?? []).map((handle) => gripOf(handle, frames[handle.plot ?? 0]));
  const ring = { size: 150, stroke: inksOf(theme).accent, strokeWidth: 2.5 };
  const centres = grips.map(({ x, y }) => ({ x, y }));
  drawn.push(
    marks("symbol", "grip", centres, { ...ring, fill: theme.background, fillOpacity: 0.6 }),
  );

  const readout = scene.readout.map(({ label, value }) => `${label}: ${value}`).join(" · ");
  const size = { width, height: top, padding: PADDING, autosize: "none" };
  return {
    language: "vega",
    spec: { ...size, config: vegaConfig(theme), marks: drawn },
    description: [lesson.question, ...labels, readout].join("\n"),
    grips,
    readout,
  };
}

function drawPlots(
  plots: readonly Plot[],
  top: number,
  width: number,
  theme: Theme,
): Part & { frames: PlotFrame[] } {
  const frames: PlotFrame[] = [];
  let bottom = top;
  for (const row of rowsOf(plots, Math.max(Math.floor(width / NARROWEST_PLOT), 1))) {
    const columnWidth = Math.floor(width / row.length);
    const box = {
      top: bottom + MARGIN.top + (row.some(({ title }) => title) ? TITLE_HEIGHT : 0),
      width: columnWidth - MARGIN.left - MARGIN.right,
      height: Math.max(...row.map((plot) => plot.height ?? PLOT_HEIGHT)),
    };
    row.forEach((plot, column) => {
      frames.push(new PlotFrame(plot, { ...box, left: column * columnWidth + MARGIN.left }));
    });
    bottom = box.top + box.height + MARGIN.bottom;
  }
  const titles = frames.map(({ plot, box }) => ({
    x: box.left,
    y: box.top - 8,
    text: plot.title ?? "",
    limit: box.width + MARGIN.right,
  }));
  return {
    frames,
    marks: [
      ...frames.map((frame) => drawPlot(frame, theme)),
      marks("text", "caption", titles, { fontWeight: "bold" }),
    ],
    height: bottom - top,
  };
}

/** With an odd plot out, the first row is the one with fewer, wider plots. */
function rowsOf(plots: readonly Plot[], columns: number): (readonly Plot[])[] {
  if (plots.length <= columns) return [plots];
  return [...rowsOf(plots.slice(0, -columns), columns), plots.slice(-columns)];
}

/** Plots that share a label share its entry. */
function keyOf(plots: readonly Plot[], theme: Theme): KeyEntry[] {
  const layers = new Map(plots.flatMap(({ layers }) => layers).map((one) => [one.label, one]));
  return [...layers].flatMap(([label, layer]) => (label ? [keyEntry(layer, label, theme)] : []));
}

function drawReadout(facts: readonly Fact[], top: number, width: number, theme: Theme): Part {
  let [x, y] = [0, top + 18];
  const placed = facts.map((fact) => {
    const valueWidth = textWidth(fact.value, FACT.fontSize) * BOLD_STRETCH;
    const needed = Math.max(textWidth(fact.label), valueWidth);
    if (x > 0 && x + needed > width) [x, y] = [0, y + FACT.height];
    const place = { ...fact, x, y };
    x += needed + FACT.gap;
    return place;
  });
  const labels = placed.map(({ x, y, label }) => ({ x, y, text: label }));
  const values = placed.map(({ x, y, value, ink }) => ({
    x,
    y: y + 19,
    text: value,
    fill: ink ? inksOf(theme)[ink] : theme.text,
  }));
  return {
    marks: [
      marks("text", "caption", labels, { fill: theme.mutedText }),
      marks("text", "readout", values, { fontSize: FACT.fontSize, fontWeight: "bold" }),
    ],
    height: y + 24 - top,
  };
}

/** A handle beyond the axes waits at the edge, where it can still be taken hold of. */
function gripOf(handle: Handle, frame: PlotFrame): Grip {
  const { left, top, width, height } = frame.box;
  const { x, y } = frame.toPixels(handle.at);
  const within = (value: number, most: number): number => Math.min(Math.max(value, 0), most);
  return { handle, frame, x: left + within(x, width), y: top + within(y, height) };
}
