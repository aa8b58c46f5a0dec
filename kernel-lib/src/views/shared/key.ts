import { marks, type Part } from "./marks";
import { textWidth, wrap } from "./text-layout";
import { inksOf, type Theme } from "./theme";

/** One entry of a legend: a sample, then its meaning. */
export interface KeyEntry {
  readonly label: string;
  readonly width: number;
  /** Draws the sample with its left edge at `x` and its middle at `y`. */
  draw(x: number, y: number): object[];
}

const LINE = 18;
const SAMPLE = 11;
const GAP = 14;

export function swatch(label: string, fill: string, stroke: string = fill): KeyEntry {
  const draw = (x: number, y: number): object[] => [
    marks("rect", "key", [{ x, yc: y, fill, stroke }], { width: SAMPLE, height: SAMPLE }),
  ];
  return { label, width: SAMPLE, draw };
}

export function hatchedSwatch(label: string, theme: Theme): KeyEntry {
  const { hatch } = inksOf(theme);
  const draw = (x: number, y: number): object[] => {
    const [top, bottom, right] = [y - SAMPLE / 2, y + SAMPLE / 2, x + SAMPLE];
    const strokes = [
      { x, y: bottom, x2: right, y2: top },
      { x, y, x2: x + SAMPLE / 2, y2: top },
      { x: x + SAMPLE / 2, y: bottom, x2: right, y2: y },
    ];
    return [marks("rule", "key", strokes, { stroke: hatch })];
  };
  return { label, width: SAMPLE, draw };
}

export function glyph(label: string, style: Readonly<Record<string, string | number>>): KeyEntry {
  const draw = (x: number, y: number): object[] => [
    marks("symbol", "key", [{ x: x + SAMPLE / 2, y }], style),
  ];
  return { label, width: SAMPLE, draw };
}

/** A strip of colours between two labels. */
export function ramp(from: string, colours: readonly string[], to: string): KeyEntry {
  const step = Math.round(130 / colours.length);
  const indent = Math.ceil(textWidth(from)) + 4;
  const draw = (x: number, y: number): object[] => [
    marks("text", "key", [{ x: x + indent - 4, y, text: from }], {
      baseline: "middle",
      align: "right",
    }),
    marks(
      "rect",
      "key",
      colours.map((fill, index) => ({ x: x + indent + index * step, fill })),
      { yc: y, width: step, height: SAMPLE },
    ),
  ];
  return { label: to, width: indent + step * colours.length, draw };
}

/** Lays entries out like words, on as many lines as the width needs. */
export function drawKey(entries: readonly KeyEntry[], top: number, width: number): Part {
  let x = 0;
  let y = top + LINE / 2;
  const labels: { x: number; y: number; text: string }[] = [];
  const samples = entries.flatMap((entry) => {
    const taken = Math.ceil(entry.width + 4 + textWidth(entry.label));
    if (x > 0 && x + taken > width) [x, y] = [0, y + LINE];
    labels.push({ x: x + entry.width + 5, y, text: entry.label });
    const sample = entry.draw(x + 1, y);
    x += taken + GAP;
    return sample;
  });
  const drawn = [...samples, marks("text", "key", labels, { baseline: "middle" })];
  return { marks: drawn, height: y + LINE / 2 - top + 4 };
}

export interface TextStyle {
  readonly fill: string;
  readonly fontSize: number;
  readonly fontWeight?: "bold";
}

export function drawText(text: string, style: TextStyle, top: number, width: number): Part {
  const step = style.fontSize + 6;
  const lines = wrap(text, width, style.fontSize).map((line, index) => ({
    y: top + index * step + style.fontSize,
    text: line,
    // Only a word too long to wrap is cut: in Node, Vega takes text to be far wider than it is.
    limit: textWidth(line, style.fontSize) > width ? width : 0,
  }));
  return {
    marks: [marks("text", "caption", lines, { x: 0, ...style })],
    height: lines.length * step,
  };
}
