import { greatest, group, sum } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { AlertKind, AlertMetric } from "./alert";
import type { Episode } from "./episode";

/** The kind that most of the episodes have. */
export function kindOf(episodes: readonly Episode[]): AlertKind {
  const byKind = group(episodes, ({ kind }) => kind);
  return (greatest(byKind.values(), ({ length }) => length) ?? episodes)[0].kind;
}

/** The episodes' sizes in the user's terms: faults first, and the gravest of them first. */
export function metricsOf(episodes: readonly Episode[]): AlertMetric[] {
  const byMetric = group(episodes, ({ gauge }) => gauge?.watched.metric);
  const sized = [...byMetric].flatMap(([metric, all]) => {
    if (!metric) return [];
    const faults = all.filter(({ severity }) => severity === "fault");
    const own = faults.length > 0 ? faults : all;
    const levels = [...group(own, ({ series }) => series.node).values()].flatMap(worstOf);
    const gravity = median(own.map(({ shift }) => shift?.gravity ?? NaN)) || Number.MAX_VALUE;
    return {
      isFault: faults.length > 0,
      gravity,
      size: {
        name: metric.name,
        unit: metric.unit,
        ...sizeOf(levels, own[0].gauge?.isPositive ?? false),
      },
    };
  });
  return sized
    .sort((a, b) => Number(b.isFault) - Number(a.isFault) || b.gravity - a.gravity)
    .map(({ size }) => size);
}

interface Levels {
  readonly expected: number;
  readonly observed: number;
}

/** A node is as bad as its worst CPU. Changes that lie one on top of another add up. */
function worstOf(episodes: readonly Episode[]): Levels[] {
  const levels = [...group(episodes, ({ series }) => series).values()].flatMap((own) => {
    const [{ gauge, shift, end }] = own;
    if (!gauge || !shift) return [];
    const stacked = own.filter(({ opened }) => opened <= (end?.time ?? Infinity));
    const offset = sum(stacked, (one) => (one.shift ? one.shift.side * one.shift.size : 0));
    return {
      expected: gauge.toUnit(shift.expected),
      observed: gauge.toUnit(shift.expected + offset),
    };
  });
  const worst = greatest(levels, ({ expected, observed }) => Math.abs(observed - expected));
  return worst ? [worst] : [];
}

function sizeOf(
  levels: readonly Levels[],
  isPositive: boolean,
): Omit<AlertMetric, "name" | "unit"> {
  if (levels.length === 0) return { expected: null, observed: null, change: null, percent: null };
  const expected = median(levels.map((level) => level.expected));
  const change = median(levels.map((level) => level.observed - level.expected));
  // A level near zero, as of an offset or a spread, makes any change a huge percentage.
  const isNearZero = !isPositive && Math.abs(change) > 10 * Math.abs(expected);
  const percent = isNearZero || expected === 0 ? null : (100 * change) / Math.abs(expected);
  return { expected, observed: expected + change, change, percent };
}
