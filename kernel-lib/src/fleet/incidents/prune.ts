import { sum } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { Channel } from "./fit";
import { take } from "./robust";
import type { Splitter } from "./segmentation";
import { DATE_SLACK, LONGEST_TRANSIENT, SHIFT_EVIDENCE, SIDE, TRANSIENT_SIZE } from "./thresholds";

/** Backward elimination: drops the weakest cut and moves its neighbours, until all are shifts. */
export function prune(
  channels: readonly Channel[],
  calm: readonly Float64Array[],
  splitter: Splitter,
  candidates: readonly number[],
): number[] {
  const edges = [0, ...candidates, calm[0].length];
  const settle = (index: number): void => {
    if (index < 1 || index > edges.length - 2) return;
    const from = Math.max(edges[index - 1], edges[index] - 2 * SIDE);
    const { at, gain } = splitter.best(from, Math.min(edges[index + 1], edges[index] + 2 * SIDE));
    if (gain > 0) edges[index] = at;
  };
  const strengthAt = (index: number): number =>
    Math.max(
      ...channels.map((channel, c) =>
        strength(channel, calm[c], edges[index - 1], edges[index], edges[index + 1]),
      ),
    );

  edges.forEach((_, index) => settle(index));
  const strengths = edges.map((_, index) =>
    index > 0 && index < edges.length - 1 ? strengthAt(index) : Infinity,
  );
  for (;;) {
    const weakest = strengths.indexOf(strengths.reduce((a, b) => Math.min(a, b)));
    const brief = edges.findIndex(
      (edge, index) =>
        index > 0 &&
        index < edges.length - 2 &&
        edges[index + 1] - edge <= LONGEST_TRANSIENT &&
        !calm.some((values) => isStair(values, edges.slice(index - 1, index + 3))),
    );
    if (strengths[weakest] >= 1 && brief < 0) return edges.slice(1, -1);
    // Of two cuts too close together the stronger stays, and goes too if the level has returned.
    const dropped =
      strengths[weakest] < 1 ? weakest : brief + Number(strengths[brief + 1] < strengths[brief]);
    edges.splice(dropped, 1);
    strengths.splice(dropped, 1);
    for (const index of [dropped - 1, dropped]) settle(index);
    for (
      let index = Math.max(dropped - 2, 1);
      index <= Math.min(dropped + 1, edges.length - 2);
      index++
    ) {
      strengths[index] = strengthAt(index);
    }
  }
}

/** Whether the middle one of three levels lies well between the others, and so is no excursion. */
function isStair(calm: Float64Array, [from, first, second, to]: readonly number[]): boolean {
  const between = take(calm, first, second, SIDE);
  const [before, middle, after] = [
    take(calm, first - 1, from - 1, SIDE),
    between,
    take(calm, second, to, SIDE),
  ].map(median);
  const way = Math.sign(after - before);
  return (
    between.length >= DATE_SLACK &&
    Math.min(way * (middle - before), way * (after - middle)) >= TRANSIENT_SIZE
  );
}

/** 1 or more when a cut is large enough, and certain enough, to be a shift in this channel. */
function strength(
  { noise, leastShift }: Channel,
  calm: Float64Array,
  from: number,
  at: number,
  to: number,
): number {
  const mean = (values: number[]): number => sum(values) / values.length;
  const before = take(calm, at - 1, from - 1, 2 * SIDE);
  const after = take(calm, at, to, 2 * SIDE);
  // The size is taken close by, where a drift has had no time to add to it.
  const size = Math.abs(mean(after.slice(0, SIDE)) - mean(before.slice(0, SIDE)));
  const evidence =
    Math.abs(mean(after) - mean(before)) / Math.sqrt(1 / before.length + 1 / after.length);
  return Math.min((size * noise) / leastShift, evidence / SHIFT_EVIDENCE) || 0;
}
