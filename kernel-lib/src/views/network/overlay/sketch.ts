// Marks as plain shapes in pixels, so that the still picture and the viewer draw the very same ones.
import type { ScreenBox } from "../occupancy";

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where the nodes and links are on a picture. Undefined for those out of sight. */
export interface Plane {
  readonly width: number;
  readonly height: number;
  /** Those that were placed before the marks. */
  readonly labels?: readonly ScreenBox[];
  node(index: number): { xc: number; yc: number; size: number } | undefined;
  link(index: number): { x: number; y: number; x2: number; y2: number } | undefined;
}

export interface Shape {
  /** In SVG's notation. */
  readonly path: string;
  readonly stroke: string;
  readonly strokeWidth: number;
  readonly strokeDash?: readonly number[];
  readonly fill?: string;
  readonly opacity?: number;
}

/** A word, by its middle. */
export interface Word extends Point {
  readonly text: string;
  readonly fill: string;
}

/** Shapes in the order in which they are drawn, and the words that go over them all. */
export interface Sketch {
  readonly shapes: Shape[];
  readonly words: Word[];
}

export const WORD_SIZE = 11;

const at = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;

export const line = (points: readonly Point[]): string => `M${points.map(at).join("L")}`;

export function circle({ x, y }: Point, radius: number): string {
  const half = (end: number): string => `A${radius},${radius} 0 1 0 ${at({ x: end, y })}`;
  return `M${at({ x: x - radius, y })}${half(x + radius)}${half(x - radius)}Z`;
}

export function box({ x, y }: Point, width: number, height: number): string {
  return `M${at({ x: x - width / 2, y: y - height / 2 })}h${width}v${height}h${-width}Z`;
}

export const distance = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/** The point that lies `ahead` of `a` towards `b`, and `aside` of that way. */
export function offset(a: Point, b: Point, ahead: number, aside: number): Point {
  const length = distance(a, b) || 1;
  const [x, y] = [(b.x - a.x) / length, (b.y - a.y) / length];
  return { x: a.x + x * ahead - y * aside, y: a.y + y * ahead + x * aside };
}

/** An arrowhead on the way from `a` to `b`. Its notch tells its tail from its tip. */
export function arrow(a: Point, b: Point, share: number): string {
  const corners = [
    [10, 0],
    [-7, 7],
    [-3, 0],
    [-7, -7],
  ];
  const start = distance(a, b) * share;
  return `${line(corners.map(([ahead, aside]) => offset(a, b, start + ahead, aside)))}Z`;
}
