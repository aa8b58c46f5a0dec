import { sum } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Channel } from "./fit";
import { clip, take } from "./robust";
import { stepAt, type Step } from "./steps";
import { CLIP, LONGEST_TRANSIENT, SIDE } from "./thresholds";

/** How some channels moved: by steps, or little by little. */
export interface Course {
  readonly steps: readonly Step[];
  /** By channel; undefined for one that does not drift. */
  readonly drifting: readonly (Drifting | undefined)[];
}

export interface Drifting {
  /** How far a running median may lag it, at its ends and its turns. */
  readonly lag: number;
}

/** A channel drifts when the slopes beside its steps go their way by this many standard errors. */
const SLOPE_EVIDENCE = 3.5;
/** What is left of a step, once the slope is allowed for, must then be this many. */
const STEP_EVIDENCE = 4;

/**
 * Segmentation cuts a slope into a staircase. This fits a line with a break to each step (a
 * regression discontinuity), and drops those that the slope accounts for.
 */
export function withoutDrift(channels: readonly Channel[], found: readonly Step[]): Course {
  const breaks = breaksOf(channels, found);
  const drifting = breaks.map((all): Drifting | undefined => {
    const own = all.filter((one) => one !== undefined);
    const evidence = sum(own, ({ slopeEvidence }) => slopeEvidence) / Math.sqrt(own.length);
    if (!(evidence >= SLOPE_EVIDENCE)) return undefined;
    const sloping = own.filter(({ slopeEvidence }) => slopeEvidence > 0);
    return { lag: 2 * LONGEST_TRANSIENT * median(sloping.map(({ slope }) => Math.abs(slope))) };
  });
  const { length } = channels[0].values;
  let steps = found;
  // Each step that goes gives its neighbours longer sides to be judged by.
  while (drifting.some(Boolean)) {
    const own = steps === found ? breaks : breaksOf(channels, steps);
    const kept = steps.filter((step, index) =>
      stands(
        channels,
        drifting,
        step,
        own.map((all) => all[index]),
      ),
    );
    if (kept.length === steps.length) break;
    steps = kept.map(({ at }, index) =>
      stepAt(channels, at, kept[index - 1]?.at ?? 0, kept[index + 1]?.at ?? length),
    );
  }
  return { steps, drifting: steps === found ? [] : drifting };
}

/** Whether a step is more than the drift, in some channel. `breaks` are its own, by channel. */
function stands(
  channels: readonly Channel[],
  drifting: Course["drifting"],
  { sizes }: Step,
  breaks: readonly (Break | undefined)[],
): boolean {
  return channels.some(({ noise, leastShift }, index) => {
    const [drift, own] = [drifting[index], breaks[index]];
    if (!own) return false;
    // Where a drift bends, a line leaves a little of it over.
    if (drift) return own.left >= Math.max(own.least, drift.lag / 2);
    const isAlone = breaks.every((other, at) => !other || !drifting[at]);
    return isAlone || (Math.abs(sizes[index]) * noise >= leastShift && own.left >= leastShift);
  });
}

/** By channel and step; undefined where the step is not in that channel. */
function breaksOf(channels: readonly Channel[], steps: readonly Step[]): (Break | undefined)[][] {
  return channels.map((channel, index) =>
    steps.map((step) =>
      // Sizes by medians may run under those that raised the step.
      Math.abs(step.sizes[index]) * channel.noise >= channel.leastShift / 2
        ? breakAt(channel, step)
        : undefined,
    ),
  );
}

interface Break {
  readonly slope: number;
  /** In standard errors; positive if the slope goes the way of the step. */
  readonly slopeEvidence: number;
  /** The step that is left beside the slope, and the least that would count. */
  readonly left: number;
  readonly least: number;
}

/** Least squares with one slope and two levels, on winsorised residuals. */
function breakAt(channel: Channel, step: Step, reach = 2 * SIDE): Break {
  const { values, noise, leastShift } = channel;
  const { from, at, to } = step;
  const sides = [take(values, at - 1, from - 1, reach).reverse(), take(values, at, to, reach)];
  const squares = sum(sides, ({ length }) => (length * (length ** 2 - 1)) / 12);
  const centred = (side: readonly number[], index: number): number => index - (side.length - 1) / 2;
  const start = median(sides.flatMap(slopesOf)) || 0;
  const flat = sides.map((side) =>
    side.map((value, index) => value - start * centred(side, index)),
  );
  const levels = flat.map(median);
  const residuals = flat.map((side, which) =>
    side.map((value) => clip(value - levels[which], CLIP * noise)),
  );
  // A short season bends within the reach, so look closer.
  const misfit = median(residuals.flat().map(Math.abs));
  if (misfit > 1.5 * noise && reach > SIDE / 2) return breakAt(channel, step, reach / 2);
  const slope =
    start +
    (sum(residuals, (side) => sum(side, (value, index) => value * centred(side, index))) /
      squares || 0);

  const [before, after] = levels.map(
    (level, which) => level + sum(residuals[which]) / sides[which].length,
  );
  const distance = (sides[0].length + sides[1].length) / 2;
  const way = Math.sign(after - before);
  // Where a drift begins or ends, each side has a slope of its own.
  const reached = sum(
    sides,
    (side) =>
      ((side.length < LONGEST_TRANSIENT ? slope : median(slopesOf(side))) * side.length) / 2,
  );
  const left = Math.min(
    way * (after - before - slope * distance),
    way * (after - before - reached),
  );
  const error =
    noise * Math.sqrt(1 / sides[0].length + 1 / sides[1].length + distance ** 2 / squares);
  return {
    slope,
    slopeEvidence: (way * slope * Math.sqrt(squares)) / noise,
    left,
    least: Math.max(leastShift, STEP_EVIDENCE * error),
  };
}

/** The slopes between values that are half a side apart. Their median is Theil's robust estimate. */
function slopesOf(side: readonly number[]): number[] {
  const half = side.length >> 1;
  return half < 2 ? [] : side.slice(half).map((value, index) => (value - side[index]) / half);
}
