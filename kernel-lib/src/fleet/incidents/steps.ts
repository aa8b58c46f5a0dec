import { range } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Channel } from "./fit";
import { prune } from "./prune";
import { clip, runningMedian, take } from "./robust";
import { Splitter } from "./segmentation";
import {
  CLIP,
  DATE_SLACK,
  LONGEST_TRANSIENT,
  SHIFT_EVIDENCE,
  SHIFT_SIZE,
  SIDE,
  TRANSIENT_SIZE,
} from "./thresholds";

/** A change of level, with each channel's size of it in units of its noise. */
export interface Step {
  /** The first position at the new level. */
  readonly at: number;
  /** The steps on either side, or the ends. */
  readonly from: number;
  readonly to: number;
  readonly sizes: readonly number[];
  /** The standard error of those sizes, were the noise independent from one position to the next. */
  readonly error: number;
}

/** Finds the lasting changes of level in some channels that share their positions. */
export function findSteps(channels: readonly Channel[]): Step[] {
  // Positions with no value at all, such as failed runs, must not part or shorten a level.
  const { length } = channels[0].values;
  const present = range(length).filter((at) =>
    channels.some(({ values }) => !Number.isNaN(values[at])),
  );
  if (present.length === length) return stepsOf(channels);
  const packed = channels.map((channel) => ({
    ...channel,
    values: new Float64Array(present.length).map((_, index) => channel.values[present[index]]),
  }));
  return stepsOf(packed).map((step) => ({
    ...step,
    from: step.from === 0 ? 0 : present[step.from],
    at: present[step.at],
    to: present.at(step.to) ?? length,
  }));
}

function stepsOf(channels: readonly Channel[]): Step[] {
  const { length } = channels[0].values;
  if (length < 3) return [];
  // An odd window even for few values, or two levels of equal length would give one between them.
  const reach = Math.min(LONGEST_TRANSIENT, (length - 1) >> 1);
  const deviations = channels.map(({ values, noise }) => {
    const baseline = runningMedian(values, reach);
    return { baseline, z: values.map((value, at) => (value - baseline[at]) / noise) };
  });
  // A running median cannot follow a level that holds only the first or the last few positions.
  const zs = deviations.map(({ z }) => z);
  const first = edgeLength(channels, zs, (offset) => offset);
  const last = edgeLength(channels, zs, (offset) => length - 1 - offset);
  const isInner = (at: number): boolean => at >= first && at < length - last;

  // A transient in one channel disturbs the others too, so the whole position is left out.
  const isTransient = new Uint8Array(length).map((_, at) =>
    Number(isInner(at) && zs.some((z) => Math.abs(z[at]) >= TRANSIENT_SIZE)),
  );
  const calm = deviations.map(({ baseline, z }, index) =>
    z.map((size, at) =>
      isInner(at) && !isTransient[at]
        ? baseline[at] / channels[index].noise + clip(size, CLIP)
        : NaN,
    ),
  );
  const splitter = new Splitter(calm);
  const candidates = splitter.candidates(length, LONGEST_TRANSIENT, SHIFT_EVIDENCE ** 2 / 2);
  const cuts = prune(channels, calm, splitter, candidates).filter(
    (at) => (!first || at - first > DATE_SLACK) && (!last || length - last - at > DATE_SLACK),
  );
  const all = [
    ...(first ? [first] : []),
    ...cuts.map((at) => sharpen(channels, at)),
    ...(last ? [length - last] : []),
  ];
  const steady = channels.map((channel) => ({
    ...channel,
    values: channel.values.map((value, at) => (isTransient[at] ? NaN : value)),
  }));
  return all.map((at, index) => stepAt(steady, at, all[index - 1] ?? 0, all[index + 1] ?? length));
}

/** Measures a step on the values themselves, by medians. */
export function stepAt(channels: readonly Channel[], at: number, from: number, to: number): Step {
  const sizes = channels.map(({ values, noise }) => {
    const [before, after] = [take(values, at - 1, from - 1, SIDE), take(values, at, to, SIDE)];
    return (median(after) - median(before)) / noise || 0;
  });
  const error = Math.sqrt(1 / Math.min(at - from, SIDE) + 1 / Math.min(to - at, SIDE));
  return { at, from, to, sizes, error };
}

/** Moves a cut to where the values change sides. Those left out as transients have their say here. */
function sharpen(channels: readonly Channel[], cut: number): number {
  const { length } = channels[0].values;
  const levels = channels.map(({ values }) =>
    [
      take(values, cut - 1, -1, LONGEST_TRANSIENT),
      take(values, cut, length, LONGEST_TRANSIENT),
    ].map(median),
  );
  const preference = (at: number): number =>
    channels.reduce((sum, { values, noise }, index) => {
      const [before, after] = levels[index].map((level) =>
        Math.log1p(((values[at] - level) / noise) ** 2 / 4),
      );
      return sum + (before - after || 0);
    }, 0);
  let best = { at: cut, cost: Infinity };
  for (
    let at = Math.max(cut - DATE_SLACK, 1), cost = 0;
    at <= Math.min(cut + DATE_SLACK, length - 1);
    cost += preference(at++)
  ) {
    if (cost < best.cost) best = { at, cost };
  }
  return best.at;
}

/** The level at each position: a running median that stops at each step. */
export function levelsOf(values: Float64Array, steps: readonly Step[]): Float64Array {
  const levels = new Float64Array(values.length);
  const edges = [0, ...steps.map(({ at }) => at), values.length];
  for (let piece = 1; piece < edges.length; piece++) {
    const part = values.subarray(edges[piece - 1], edges[piece]);
    levels.set(runningMedian(part, 2 * LONGEST_TRANSIENT), edges[piece - 1]);
  }
  return levels;
}

export function residualsOf(
  values: Float64Array,
  { steps }: { steps: readonly Step[] },
): Float64Array {
  const levels = levelsOf(values, steps);
  return values.map((value, at) => value - levels[at]);
}

/** How many positions at one end stand apart together; 0 for none. One alone is a transient. */
function edgeLength(
  channels: readonly Channel[],
  zs: readonly Float64Array[],
  positionOf: (offset: number) => number,
): number {
  let best = { length: 0, evidence: TRANSIENT_SIZE };
  zs.forEach((z, index) => {
    const least = Math.max(channels[index].leastShift / channels[index].noise, SHIFT_SIZE);
    let side = 0;
    const sizes: number[] = [];
    for (let length = 1; length <= Math.min(LONGEST_TRANSIENT, (z.length - 1) / 2); length++) {
      if (Number.isNaN(z[positionOf(length - 1)])) continue;
      side ||= Math.sign(z[positionOf(length - 1)]);
      const size = side * z[positionOf(length - 1)];
      sizes.push(size);
      const typical = median(sizes);
      if (!(size > typical / 2)) break;
      const evidence = typical * Math.sqrt(sizes.length);
      const isBest = sizes.length > 1 && typical >= least && evidence > best.evidence;
      if (isBest && zs.every((other) => isLikeTheRest(other, positionOf, length)))
        best = { length, evidence };
    }
  });
  return best.length;
}

/** Whether the innermost position is at the level of the others, and not a transient beside them. */
function isLikeTheRest(
  z: Float64Array,
  positionOf: (offset: number) => number,
  length: number,
): boolean {
  // Of two, neither is the odd one out.
  if (length <= 2) return true;
  const level = median(Array.from({ length }, (_, offset) => z[positionOf(offset)]));
  return !(
    Math.abs(z[positionOf(length - 1)] - level) >= Math.max(TRANSIENT_SIZE, Math.abs(level) / 2)
  );
}
