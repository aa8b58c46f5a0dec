import { rgb } from "d3-color";

/** A colour as the bytes of a pixel, for the loops that fill rasters. */
export type Rgb = readonly [red: number, green: number, blue: number];

export function toRgb(colour: string): Rgb {
  const { r, g, b } = rgb(colour);
  return [r, g, b];
}

export function toCss([red, green, blue]: Rgb): string {
  return rgb(red, green, blue).formatRgb();
}
