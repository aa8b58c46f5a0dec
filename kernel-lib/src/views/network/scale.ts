import { quantiles } from "../../core/stats/quantile";
import type { Frame } from "../../network/counters/frame";
import type { ShownCounter } from "./derived-counters";
import type { Ends, NetworkLook, ScaleKind } from "./look";

export type Element = "nodes" | "links";

/** What some values span. The ends are NaN if there is no value. */
export interface Extent {
  readonly min: number;
  readonly max: number;
  /** Where a logarithmic scale starts. */
  readonly leastPositive: number;
}

export interface Scale {
  /** Of the frame on screen. */
  readonly extent: Extent;
  /** The values at the two ends of the colours. */
  readonly low: number;
  readonly high: number;
  readonly isLog: boolean;
  readonly isSigned: boolean;
  /** For a signed scale on which only zero is quiet, unlike that of a score. */
  readonly isDifference?: boolean;
  /** From 0 to 1; 0.5 when the ends are equal. */
  weight(value: number): number;
  valueAt(weight: number): number;
}

const CLIPPED_SHARE = 0.02;
/** Percentiles of more values than this come from an even sample of them. */
const MOST_SORTED = 20_000;

// Frames never change, and a fixed range asks about each of them at every draw.
const extents = new WeakMap<Float64Array, Extent>();
const percentiles = new WeakMap<Float64Array, Ends>();

export function extentOf(values: Float64Array): Extent {
  let extent = extents.get(values);
  if (extent) return extent;
  let min = Infinity;
  let max = -Infinity;
  let leastPositive = Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (value < min) min = value;
    if (value > max) max = value;
    if (value > 0 && value < leastPositive) leastPositive = value;
  }
  extent = min <= max ? { min, max, leastPositive } : { min: NaN, max: NaN, leastPositive };
  extents.set(values, extent);
  return extent;
}

function percentilesOf(values: Float64Array): Ends {
  let ends = percentiles.get(values);
  if (ends) return ends;
  const present = values.filter((value) => !Number.isNaN(value));
  // The golden ratio's multiples fall in step with no pattern of ports.
  const sample =
    present.length <= MOST_SORTED
      ? present
      : Float64Array.from(
          { length: MOST_SORTED },
          (_, index) => present[Math.floor(((index * 0.6180339887498949) % 1) * present.length)],
        );
  const [low, high] = quantiles(sample, [CLIPPED_SHARE, 1 - CLIPPED_SHARE]);
  ends = [low, high];
  // When nearly all are equal, clipping would hide the few that are not.
  if (ends[0] === ends[1]) ends = [extentOf(values).min, extentOf(values).max];
  percentiles.set(values, ends);
  return ends;
}

function endsOf(values: Float64Array, kind: ScaleKind): Ends {
  if (kind === "percentile") return percentilesOf(values);
  const { min, max, leastPositive } = extentOf(values);
  return [kind === "log" && max > 0 ? leastPositive : min, max];
}

/** The counter that a look asks for, or else the frame's first. */
export function counterOf(frame: Frame | undefined, name?: string): ShownCounter | undefined {
  return name === undefined
    ? frame?.counters.at(0)
    : frame?.counters.find((counter) => counter.name === name);
}

/** The scale of a counter's nodes or links. `frames` are those that a fixed range covers. */
export function scaleOf(
  counter: ShownCounter,
  element: Element,
  look: NetworkLook,
  frames: readonly Frame[],
): Scale | undefined {
  const { scale: kind = "linear", range = "frame" } = look;
  const values = counter[element]?.values;
  if (!values) return undefined;
  const covered =
    range === "frame"
      ? []
      : frames.flatMap((frame) => counterOf(frame, counter.name)?.[element]?.values ?? []);
  const given = typeof range === "string" ? undefined : range[element];
  const { limit } = counter;
  const signed: Ends | undefined = limit === undefined ? undefined : [-limit, limit];
  const whole = kind === "linear" && look.range === undefined ? counter.wholeRange : undefined;
  const [low, high] = signed ?? given ?? whole ?? widest([values, ...covered], kind);

  const isLog = kind === "log" && low > 0;
  const start = isLog ? Math.log(low) : low;
  const span = (isLog ? Math.log(high) : high) - start;
  const weight = (value: number): number => {
    // Zero has no logarithm, and lies below the scale however short that is.
    if (isLog && value <= 0) return 0;
    if (!(span > 0)) return 0.5;
    const share = ((isLog ? Math.log(value) : value) - start) / span;
    return share < 0 ? 0 : share > 1 ? 1 : share;
  };
  const valueAt = (share: number): number =>
    isLog ? Math.exp(start + share * span) : start + share * span;
  const isSigned = signed !== undefined;
  return { extent: extentOf(values), low, high, isLog, isSigned, weight, valueAt };
}

function widest(all: readonly Float64Array[], kind: ScaleKind): Ends {
  const ends = all.map((values) => endsOf(values, kind)).filter(([low]) => !Number.isNaN(low));
  const positive = ends.filter(([low]) => low > 0);
  const counted = kind === "log" && positive.length > 0 ? positive : ends;
  if (counted.length === 0) return [NaN, NaN];
  return counted.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
}
