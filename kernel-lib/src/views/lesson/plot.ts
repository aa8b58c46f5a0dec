import type { Inks } from "../shared/theme";

export type Point = readonly [x: number, y: number];
export type Ink = keyof Inks;

/** A plot in the units of its data. What falls outside its axes is cut off. */
export interface Plot {
  readonly title?: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Of the area inside the axes, in pixels. */
  readonly height?: number;
  /** From back to front. */
  readonly layers: readonly Layer[];
}

export interface Axis {
  readonly title: string;
  readonly domain: readonly [number, number];
  /** A d3 format, such as "%" or "d". */
  readonly format?: string;
  /** Where the ticks are, if not at round numbers; none for an empty list. */
  readonly ticks?: readonly number[];
}

export type Layer = Shape & {
  readonly ink: Ink;
  /** Its entry in the key, if it needs one. */
  readonly label?: string;
};

type Shape =
  | { readonly shape: "line"; readonly points: readonly Point[]; readonly dashed?: boolean }
  /** `size` is a dot's area in square pixels. */
  | { readonly shape: "dots"; readonly points: readonly Point[]; readonly size?: number }
  /** Filled between two curves with the same x; `floor` defaults to the bottom of the plot. */
  | { readonly shape: "area"; readonly points: readonly Point[]; readonly floor?: readonly Point[] }
  /** A dashed line across the plot, at a value of one axis. */
  | { readonly shape: "rule"; readonly axis: "x" | "y"; readonly at: number }
  | { readonly shape: "band"; readonly axis: "x" | "y"; readonly from: number; readonly to: number }
  /** Centred just above its point. */
  | { readonly shape: "text"; readonly at: Point; readonly text: string };

/** `steps + 1` evenly spaced points of a function. */
export function curve(from: number, to: number, f: (x: number) => number, steps = 120): Point[] {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const x = from + ((to - from) * step) / steps;
    return [x, f(x)];
  });
}
