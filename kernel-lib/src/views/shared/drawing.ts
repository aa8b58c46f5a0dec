import type { Theme } from "./theme";

/** RGBA pixels, row by row. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray;
}

/** Where a figure is drawn: a page, or a picture made in Node. */
export interface Surface {
  readonly width: number;
  readonly theme: Theme;
  /** Encodes pixels as a `data:` URL. */
  readonly rasterToUrl: (raster: Raster) => string;
}

export interface Drawing {
  readonly language: "vega" | "vega-lite";
  readonly spec: object;
  /** What it shows, in words. */
  readonly description: string;
}
