import { glyph, swatch, type KeyEntry } from "../shared/key";
import { framed, marks } from "../shared/marks";
import { inksOf, type Theme } from "../shared/theme";
import type { PlotFrame } from "./frame";
import type { Axis, Layer, Point } from "./plot";

const DASH = [4, 3];
const DOT_SIZE = 24;
const AREA_OPACITY = 0.55;
const PIXELS_PER_TICK = { x: 70, y: 45 };

export function drawPlot(frame: PlotFrame, theme: Theme): object {
  const { plot, box } = frame;
  const layers = plot.layers.flatMap((layer) => drawLayer(layer, frame, theme));
  return framed(box, {
    scales: [
      { name: "x", domain: plot.x.domain, range: [0, box.width], zero: false },
      { name: "y", domain: plot.y.domain, range: [box.height, 0], zero: false },
    ],
    axes: [
      { scale: "x", orient: "bottom", ...axisOf(plot.x, box.width / PIXELS_PER_TICK.x) },
      { scale: "y", orient: "left", ...axisOf(plot.y, box.height / PIXELS_PER_TICK.y) },
    ],
    marks: [framed({ ...box, left: 0, top: 0 }, { clip: true, marks: layers })],
  });
}

function axisOf({ title, format, ticks }: Axis, tickCount: number): object {
  return { title, format, values: ticks, tickCount: Math.ceil(tickCount), aria: false };
}

function drawLayer(layer: Layer, frame: PlotFrame, theme: Theme): object[] {
  const colour = inksOf(theme)[layer.ink];
  const { width, height } = frame.box;
  const pixels = (points: readonly Point[]): { x: number; y: number }[] =>
    points.map((point) => frame.toPixels(point));
  const across = (axis: "x" | "y", from: number, to: number): Record<string, number>[] => {
    const [start, end] = [from, to].map((value) => frame.toPixels([value, value])[axis]);
    return axis === "x"
      ? [{ x: start, x2: end, y: 0, y2: height }]
      : [{ x: 0, x2: width, y: start, y2: end }];
  };
  switch (layer.shape) {
    case "line": {
      const style = { stroke: colour, strokeWidth: 2, strokeDash: layer.dashed ? DASH : [] };
      return [marks("line", "line", pixels(layer.points), { ...style, strokeJoin: "round" })];
    }
    case "dots": {
      const style = { fill: colour, size: layer.size ?? DOT_SIZE };
      return [marks("symbol", "dots", pixels(layer.points), style)];
    }
    case "area": {
      const floor = layer.floor && pixels(layer.floor);
      const items = pixels(layer.points).map((top, at) => ({
        ...top,
        y2: floor?.[at].y ?? height,
      }));
      return [marks("area", "area", items, { fill: colour, fillOpacity: opacityOf(layer) })];
    }
    case "rule": {
      const style = { stroke: colour, strokeDash: DASH };
      return [marks("rule", "rule", across(layer.axis, layer.at, layer.at), style)];
    }
    case "band": {
      const style = { fill: colour, fillOpacity: opacityOf(layer) };
      return [marks("rect", "band", across(layer.axis, layer.from, layer.to), style)];
    }
    case "text": {
      const style = { text: layer.text, fill: colour, align: "center", dy: -12 };
      return [marks("text", "note", pixels([layer.at]), style)];
    }
  }
}

/** The two background inks are pale already. */
function opacityOf({ ink }: Layer): number {
  return ink === "region" || ink === "quiet" ? 1 : AREA_OPACITY;
}

export function keyEntry(layer: Layer, label: string, theme: Theme): KeyEntry {
  const colour = inksOf(theme)[layer.ink];
  if (layer.shape === "dots") return glyph(label, { fill: colour, size: 40 });
  if (layer.shape === "area" || layer.shape === "band") {
    const fillOpacity = opacityOf(layer);
    if (fillOpacity === 1) return swatch(label, colour);
    return glyph(label, { shape: "square", size: 130, fill: colour, fillOpacity });
  }
  const strokeDash = layer.shape === "line" && !layer.dashed ? [] : DASH;
  const style = { stroke: colour, strokeWidth: layer.shape === "line" ? 2 : 1, strokeDash };
  return {
    label,
    width: 18,
    draw: (x, y) => [marks("rule", "key", [{ x, x2: x + 18, y }], style)],
  };
}
