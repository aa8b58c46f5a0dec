import { damagedOutput } from "./validate";

/** A part of a figure: its Vega marks, and the height that it takes. */
export interface Part {
  readonly marks: readonly object[];
  readonly height: number;
}

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** What no items give. A figure leaves it out, as even an empty mark costs Vega time to set up. */
export const NO_MARKS: object = { type: "group", aria: false };

type Channels = Readonly<Record<string, string | number | boolean | readonly number[]>>;

/**
 * A Vega mark per item, whose keys are its channels, in pixels. The user's text only ever travels
 * as data, so none of it can be read as an expression.
 *
 * @param role Becomes the SVG class `fl-…`.
 */
export function marks(
  type: "rect" | "rule" | "symbol" | "text" | "area" | "line" | "path" | "image",
  role: string,
  items: readonly Channels[],
  shared: Channels = {},
): object {
  if (items.length === 0) return NO_MARKS;
  const enter = Object.fromEntries<object>([
    ...Object.entries(shared).map(([channel, value]) => [channel, { value }] as const),
    ...Object.keys(items[0]).map((field) => [field, { field }] as const),
  ]);
  return {
    type: "group",
    aria: false,
    data: [{ name: "items", values: items }],
    marks: [{ type, name: `fl-${role}`, aria: false, from: { data: "items" }, encode: { enter } }],
  };
}

/** A Vega group over `box`, for scales and axes of that size. */
export function framed({ left, top, width, height }: Box, content: object): object {
  const place = { x: left, y: top, width, height };
  const enter = Object.fromEntries(Object.entries(place).map(([key, value]) => [key, { value }]));
  return {
    type: "group",
    aria: false,
    encode: { enter },
    signals: [
      { name: "width", value: width },
      { name: "height", value: height },
    ],
    ...content,
  };
}

export function contains({ left, top, width, height }: Box, x: number, y: number): boolean {
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** Vega picks the format by how round each tick is. */
export const timeAxisLabels: Readonly<Record<string, string>> = {
  year: "%b %Y",
  quarter: "%b %Y",
  month: "%b %Y",
  week: "%-d %b %Y",
  date: "%-d %b",
  hours: "%H:%M",
  minutes: "%H:%M",
  seconds: "%H:%M:%S",
};

// Some 127,000 years. Near the end of what a Date can hold, the search for an axis's ticks never ends.
const FARTHEST_TIME = 4e15;

export function checkAxisTimes(times: readonly number[]): void {
  if (!times.every((time) => Math.abs(time) <= FARTHEST_TIME)) {
    throw damagedOutput("a time is off the calendar");
  }
}
