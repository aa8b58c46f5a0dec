import { group, mode } from "d3-array";
import { median } from "../../core/stats/quantile";
import type { AlertKind, AlertMetric } from "./alert";
import type { Episode } from "./episode";

/** The kind that most of the episodes have. Signs that are improvements have no say. */
export function kindOf(episodes: readonly Episode[]): AlertKind {
  const telling = episodes.filter(({ severity }) => severity === episodes[0].severity);
  return mode(telling, ({ kind }) => kind as never) as unknown as AlertKind;
}

/** The episodes' sizes in the user's terms: faults first, and the gravest of them first. */
export function metricsOf(episodes: readonly Episode[]): AlertMetric[] {
  const byMetric = group(episodes, ({ gauge }) => gauge?.watched.metric);
  const sized = [...byMetric].flatMap(([metric, all]) => {
    if (!metric) return [];
    const faults = all.filter(({ severity }) => severity === "fault");
    const own = faults.length > 0 ? faults : all;
    const levels = own.flatMap(({ gauge, shift }) =>
      gauge && shift
        ? {
            expected: gauge.toUnit(shift.expected),
            observed: gauge.toUnit(shift.expected + shift.side * shift.size),
          }
        : [],
    );
    const gravity = median(own.map(({ shift }) => shift?.gravity ?? NaN)) || Number.MAX_VALUE;
    return {
      isFault: faults.length > 0,
      gravity,
      size: { name: metric.name, unit: metric.unit, ...sizeOf(levels) },
    };
  });
  return sized
    .sort((a, b) => Number(b.isFault) - Number(a.isFault) || b.gravity - a.gravity)
    .map(({ size }) => size);
}

function sizeOf(
  levels: readonly { expected: number; observed: number }[],
): Omit<AlertMetric, "name" | "unit"> {
  if (levels.length === 0) return { expected: null, observed: null, change: null, percent: null };
  const expected = median(levels.map((level) => level.expected));
  const change = median(levels.map((level) => level.observed - level.expected));
  const percent = expected === 0 ? null : (100 * change) / Math.abs(expected);
  return { expected, observed: expected + change, change, percent };
}
