import type { Box } from "../shared/marks";
import type { Axis, Plot, Point } from "./plot";

/** Where a plot is in its figure: turns data into pixels, and back. */
export class PlotFrame {
  constructor(
    readonly plot: Plot,
    readonly box: Box,
  ) {}

  /** From the corner of the box. */
  toPixels([x, y]: Point): { x: number; y: number } {
    const { plot, box } = this;
    return { x: shareOf(plot.x, x) * box.width, y: (1 - shareOf(plot.y, y)) * box.height };
  }

  fromPixels(x: number, y: number): Point {
    const { plot, box } = this;
    return [valueAt(plot.x, x / box.width), valueAt(plot.y, 1 - y / box.height)];
  }
}

function shareOf({ domain: [from, to] }: Axis, value: number): number {
  return (value - from) / (to - from);
}

function valueAt({ domain: [from, to] }: Axis, share: number): number {
  return from + share * (to - from);
}
