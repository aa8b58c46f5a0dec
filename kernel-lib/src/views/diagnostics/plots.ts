import type { Diagnosis } from "../../fleet/detect/diagnose";
import type { Settings } from "../../fleet/detect/settings";
import { formatConfidence } from "../shared/captions";
import { paddedRange } from "../shared/fleet/panel";
import { framed, marks, type Box } from "../shared/marks";
import { inksOf, type Theme } from "../shared/theme";
import { chanceRange, noiseBand } from "./findings";

interface Axis {
  readonly title: string;
  readonly domain: readonly [number, number];
  readonly type?: "linear" | "symlog";
  /** Vega's options for the ticks. */
  readonly ticks?: object;
}

/** Errors past this are drawn at the edge, so that the middle of the plot stays readable. */
const LARGEST_ERROR = 8;

function frame(box: Box, across: Axis, up: Axis): { axes: object; x: Scale; y: Scale } {
  const share = ({ domain, type }: Axis, value: number): number => {
    const [at, from, to] = [value, ...domain].map((n) => (type === "symlog" ? Math.log1p(n) : n));
    return (at - from) / (to - from);
  };
  const sides = [
    { ...across, name: "across", range: "width", orient: "bottom" },
    { ...up, name: "up", range: "height", orient: "left" },
  ];
  const axes = framed(box, {
    scales: sides.map(({ name, type, domain, range }) => ({
      name,
      type,
      domain,
      range,
      zero: false,
    })),
    axes: sides.map(({ name, orient, title, ticks }) => ({
      scale: name,
      orient,
      title,
      tickCount: 5,
      aria: false,
      ...ticks,
    })),
  });
  return {
    axes,
    x: (value) => box.left + share(across, value) * box.width,
    y: (value) => box.top + (1 - share(up, value)) * box.height,
  };
}

type Scale = (value: number) => number;

export function quantilePlot({ quantiles }: Diagnosis, box: Box, theme: Theme): object[] {
  const points = quantiles.map(({ expected, observed }) => ({
    expected,
    observed: Math.min(Math.max(observed, -LARGEST_ERROR), LARGEST_ERROR),
    shape:
      Math.abs(observed) <= LARGEST_ERROR ? "circle" : `triangle-${observed > 0 ? "up" : "down"}`,
  }));
  const domain = paddedRange(points.map(({ expected }) => expected));
  const { axes, x, y } = frame(
    box,
    { title: "normal quantile", domain },
    {
      title: "standardised error",
      domain: paddedRange([...domain, ...points.map((p) => p.observed)]),
    },
  );
  const ideal = domain.map((value) => ({ x: x(value), y: y(value) }));
  const dots = points.map(({ expected, observed, shape }) => ({
    x: x(expected),
    y: y(observed),
    shape,
  }));
  return [
    axes,
    marks("line", "ideal", ideal, { stroke: theme.mutedText, strokeWidth: 1 }),
    marks("symbol", "quantile", dots, { size: 18, fill: inksOf(theme).accent }),
  ];
}

export function lagPlot(diagnosis: Diagnosis, box: Box, theme: Theme): object[] {
  const inks = inksOf(theme);
  const band = noiseBand(diagnosis);
  const correlations = diagnosis.lags.map(({ correlation }) => correlation);
  const { axes, x, y } = frame(
    box,
    { title: "lag (measurements)", domain: [0.5, band.length + 0.5], ticks: { tickMinStep: 1 } },
    {
      title: "autocorrelation",
      domain: paddedRange([...correlations, 0.1, band[0], -band[0], -0.1]),
    },
  );
  const noise = band.flatMap((reach, index) =>
    [0.5, 1.5].map((edge) => ({ x: x(index + edge), y: y(reach), y2: y(-reach) })),
  );
  const bars = correlations.map((correlation, index) => ({
    x: x(index + 0.75),
    x2: x(index + 1.25),
    y: y(correlation),
    y2: y(0),
    fill: Math.abs(correlation) > band[index] ? inks.warning : inks.accent,
  }));
  return [marks("area", "chance", noise, { fill: inks.region }), axes, marks("rect", "lag", bars)];
}

export function alarmPlot(
  { tested, alarms }: Diagnosis,
  { window }: Settings,
  box: Box,
  theme: Theme,
): object[] {
  const inks = inksOf(theme);
  const levels = alarms.map(({ confidence, seen }) => {
    const expected = tested * (1 - confidence);
    return { confidence, seen, expected, range: chanceRange(expected, window) };
  });
  const most = 2 * Math.max(...levels.flatMap(({ seen, range }) => [seen, range[1]]));
  const powers = Array.from(
    { length: Math.floor(Math.log10(most)) + 1 },
    (_, power) => 10 ** power,
  );
  const { axes, x, y } = frame(
    box,
    {
      title: "confidence (%)",
      domain: [-0.5, levels.length - 0.5],
      ticks: { labelOpacity: 0, ticks: false, titlePadding: 9 },
    },
    {
      title: "alarms seen (dots) and expected",
      domain: [0, most],
      type: "symlog",
      ticks: { values: [0, ...powers], format: ",d" },
    },
  );
  const each = <Item>(draw: (level: (typeof levels)[number], at: number) => Item): Item[] =>
    levels.map((level, index) => draw(level, x(index)));
  const bands = each(({ range }, at) => ({ x: at, y: y(range[0]), y2: y(range[1]) }));
  const ideal = each(({ expected }, at) => ({ x: at, y: y(expected) }));
  const dots = each(({ seen, range }, at) => ({
    x: at,
    y: y(seen),
    fill: seen < range[0] || seen > range[1] ? inks.warning : inks.accent,
  }));
  const counts = each(({ seen }, at) => ({ x: at, y: y(seen) - 7, text: seen }));
  const labels = each(({ confidence }, at) => ({
    x: at,
    text: formatConfidence(confidence).replace("%", ""),
  }));
  const small = { align: "center", fontSize: 10 };
  return [
    marks("area", "chance", bands, { fill: inks.region }),
    axes,
    marks("line", "ideal", ideal, { stroke: theme.mutedText, strokeWidth: 1 }),
    marks("symbol", "alarms", dots, { size: 44 }),
    marks("text", "alarm-count", counts, small),
    marks("text", "confidence", labels, {
      ...small,
      y: box.top + box.height + 15,
      fill: theme.mutedText,
    }),
  ];
}
