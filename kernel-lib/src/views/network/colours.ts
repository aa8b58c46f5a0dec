import { interpolateRgb, piecewise } from "d3-interpolate";
import { Gap, type Values } from "../../network/counters/frame";
import { toRgb, type Rgb } from "../shared/colour";
import { inksOf, type Theme } from "../shared/theme";
import type { Scale } from "./scale";

// Contrast with the page grows with the value, so what is busy stands out in either theme.
const LIGHT_HEAT = ["#f3dd94", "#f7a545", "#e8532e", "#b01540", "#500a4d"];
const DARK_HEAT = ["#37357d", "#8c2f92", "#dd4f5a", "#fba23a", "#f8f577"];

/** By `Gap`, and then `UNKNOWN_RATE`. None of these colours is on a scale. */
export const GAP_STYLES: readonly { readonly name: string; readonly colour: string }[] = [
  { name: "missing", colour: "#969696" },
  { name: "stale", colour: "#5d8fa6" },
  { name: "saturated", colour: "#00b07a" },
  { name: "overflow", colour: "#19b8dc" },
  { name: "reset", colour: "#93ab72" },
  { name: "of unknown rate", colour: "#767676" },
];

/** Why a link has no share of its capacity. Unlike a `Gap`, it is never stored. */
export const UNKNOWN_RATE: number = GAP_STYLES.length - 1;

export function colourStops({ isSigned, isDifference }: Scale, theme: Theme): string[] {
  if (!isSigned) return theme.dark ? DARK_HEAT : LIGHT_HEAT;
  const { low, high } = inksOf(theme);
  const quiet = theme.dark ? "#454b52" : "#e2e4e6";
  return isDifference ? [low, quiet, high] : [low, quiet, quiet, high];
}

const SHADES = 255;

export const word = ([red, green, blue]: Rgb, alpha: number): number =>
  new Uint32Array(Uint8Array.of(red, green, blue, alpha).buffer)[0];

/**
 * Fills `into` with a word of red, green, blue and emphasis bytes for each value. Emphasis runs from
 * 1 to 255 with the weight, which leaves 0 for the caller to mean hidden.
 */
export function paintValues(
  into: Uint32Array,
  shown: { readonly values: Values; readonly scale: Scale } | undefined,
  theme: Theme,
): void {
  const gapWords = GAP_STYLES.map(({ colour }, gap) =>
    word(toRgb(colour), gap === Gap.missing || gap === UNKNOWN_RATE ? 1 : 160),
  );
  if (!shown) {
    into.fill(gapWords[0]);
    return;
  }
  const { scale } = shown;
  const { values, gaps } = shown.values;
  const colourAt: (weight: number) => string = piecewise(interpolateRgb, colourStops(scale, theme));
  const shades = Uint32Array.from({ length: SHADES }, (_, shade) => {
    const weight = shade / (SHADES - 1);
    const emphasis = scale.isSigned ? Math.abs(2 * weight - 1) : weight;
    return word(toRgb(colourAt(weight)), 1 + Math.round(emphasis * 254));
  });
  for (let index = 0; index < into.length; index++) {
    const value = values[index];
    into[index] = Number.isNaN(value)
      ? gapWords[gaps ? gaps[index] : 0]
      : shades[(scale.weight(value) * (SHADES - 1) + 0.5) | 0];
  }
}
