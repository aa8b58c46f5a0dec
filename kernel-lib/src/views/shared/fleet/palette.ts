import { interpolateRgb } from "d3-interpolate";
import { interpolateViridis } from "d3-scale-chromatic";
import { digitsToResolve, formatNumber, formatPercent, withUnit } from "../../../core/format";
import { quantiles } from "../../../core/stats/quantile";
import { isAbnormal, isScored, Outcome } from "../../../fleet/detect/scores";
import type { Settings } from "../../../fleet/detect/settings";
import { toCss, toRgb, type Rgb } from "../colour";
import { ramp, swatch, type KeyEntry } from "../key";
import { inksOf, type Theme } from "../theme";
import type { FleetModel } from "./model";

/** How a heatmap colours its rows. */
export interface Palette {
  /** Undefined for an unscored row. */
  colour(row: number): Rgb | undefined;
  /** Where cells share a pixel, the most urgent one gets it. */
  urgency(row: number): number;
  isAlarm(row: number): boolean;
  readonly key: readonly KeyEntry[];
}

const SHADES = 12;
/** The strongest shade inside the region stays well short of an anomaly's. */
const NORMAL_STRENGTH = 0.5;
const BAND_LIKELIHOODS = [0.01, 0.001];

export function paletteOf(model: FleetModel, theme: Theme): Palette {
  const { scores, settings, state, metrics, tracks } = model;
  if (state.mode !== "raw") return scorePalette(scores, settings, state, theme);
  const [{ values, unit }] = metrics;
  const shown = Float64Array.from(tracks.flatMap(({ rows }) => rows.map((row) => values[row])));
  return rawPalette(values, unit, rawScale(shown));
}

export function scorePalette(
  scores: Record<"outcome" | "score", ArrayLike<number>>,
  settings: Settings,
  state: { readonly bands: boolean },
  theme: Theme,
): Palette {
  const inks = inksOf(theme);
  const isJoint = settings.metrics.length > 1;
  const tail = 1 - settings.confidence;
  const limit = -Math.log(tail);
  const bands = BAND_LIKELIHOODS.filter((likelihood) => likelihood > tail * 1.001);
  const strengths = state.bands
    ? [0, ...bands.map((_, index) => (NORMAL_STRENGTH * (index + 1)) / bands.length)]
    : Array.from({ length: SHADES }, (_, index) => NORMAL_STRENGTH * (index / (SHADES - 1)) ** 2);
  const shadeOf = state.bands
    ? (size: number) => bands.filter((likelihood) => size > -Math.log(likelihood)).length
    : (size: number) => Math.min(Math.floor((size / limit) * SHADES), SHADES - 1);
  const shadesTo = (ink: string): Rgb[] =>
    [...strengths, 1].map((strength) => toRgb(interpolateRgb(inks.quiet, ink)(strength)));
  const lows = shadesTo(inks.low);
  const highs = shadesTo(isJoint ? inks.anomalous : inks.high);

  const limitText = formatNumber(limit, 2);
  const [lowCss, highCss] = [lows, highs].map((shades) => shades.map(toCss));
  const strip = (shades: string[]): string[] => [...shades, shades[shades.length - 1]];
  const rampKey = isJoint
    ? ramp("score 0", strip(highCss), `${limitText}: anomalous`)
    : ramp(
        `low: score −${limitText}`,
        [...strip(lowCss).reverse(), ...strip(highCss)],
        `+${limitText}: high`,
      );
  const bandKey = (shades: string[], verdict: string, side: string): KeyEntry[] => [
    ...bands.map((likelihood, index) =>
      swatch(`${side}L < ${formatPercent(likelihood)}`, shades[index + 1]),
    ),
    swatch(verdict, shades[shades.length - 1]),
  ];
  const bandsKey = [
    ...(isJoint ? [] : bandKey(lowCss, "low", "below, ").reverse()),
    swatch("likely", highCss[0]),
    ...(isJoint ? bandKey(highCss, "anomalous", "") : bandKey(highCss, "high", "above, ")),
  ];

  const isAlarm = (row: number): boolean => isAbnormal(scores.outcome[row]);
  return {
    colour(row) {
      if (!isScored(scores.outcome[row])) return undefined;
      const score = scores.score[row];
      const shades = score < 0 ? lows : highs;
      return shades[isAlarm(row) ? shades.length - 1 : shadeOf(Math.abs(score))];
    },
    urgency: (row) => (scores.outcome[row] < Outcome.normal ? -1 : Math.abs(scores.score[row])),
    isAlarm,
    key: state.bands ? bandsKey : [rampKey],
  };
}

/** The ends of the raw scale leave out this share each, so that one wild value cannot flatten it. */
const CLIPPED_SHARE = 0.005;
const RAW_SHADES = 64;

export type RawScale = readonly [low: number, middle: number, high: number];

/** There is no scale for no values. */
export function rawScale(values: Float64Array): RawScale | undefined {
  if (values.length === 0) return undefined;
  const [low, middle, high] = quantiles(values, [CLIPPED_SHARE, 0.5, 1 - CLIPPED_SHARE]);
  return [low, middle, high];
}

export function rawPalette(values: ArrayLike<number>, unit: string, scale?: RawScale): Palette {
  const [low, middle, high] = scale ?? [0, 0, 0];
  // Viridis is even in lightness, and safe for the colour-blind.
  const shades = Array.from({ length: RAW_SHADES + 1 }, (_, i) =>
    toRgb(interpolateViridis(i / RAW_SHADES)),
  );
  const label = (value: number): string =>
    withUnit(formatNumber(value, digitsToResolve(value, high - low)), unit);
  return {
    colour(row) {
      const weight = (values[row] - low) / (high - low);
      const clamped = Number.isNaN(weight) ? 0.5 : Math.min(Math.max(weight, 0), 1);
      return shades[Math.round(clamped * RAW_SHADES)];
    },
    urgency: (row) => Math.abs(values[row] - middle),
    isAlarm: () => false,
    key: scale ? [ramp(`≤ ${label(low)}`, shades.map(toCss), `≥ ${label(high)}`)] : [],
  };
}
