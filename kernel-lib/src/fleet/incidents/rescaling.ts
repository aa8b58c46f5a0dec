import { least, rollup } from "d3-array";
import { median } from "../../core/stats/quantile";
import { differencesOf, runningMedian, take } from "./robust";
import { LONGEST_TRANSIENT, SIDE, TRANSIENT_SIZE } from "./thresholds";

/** From the visit `at` on, a series' values and their noise are `factor` times what they were. */
export interface Jump {
  readonly at: number;
  readonly factor: number;
}

/** After a smaller factor, one noise still serves both sides. */
const LEAST_FACTOR = 4;
/** A jump must hold for one visit more than this. */
const REACH = 2;

/**
 * Puts like series of positive values on one scale throughout. A change of unit takes the noise
 * with it, so no one noise would fit both sides, and it would hide all that happens on the smaller.
 */
export function evenOutUnits(
  series: readonly Float64Array[],
  times: readonly Float64Array[],
): { values: Float64Array; jumps: readonly Jump[] }[] {
  const candidates = series.map(jumpsOf);
  // One series has few values to tell whether its noise followed, so like jumps decide together.
  const magnitude = ({ factor }: Jump): number =>
    Math.trunc(Math.log(factor) / Math.log(4 * LEAST_FACTOR));
  const noiseFollows = rollup(
    candidates.flat(),
    (jumps) => !(median(jumps.map(({ noiseLeft }) => noiseLeft)) > 0.5),
    magnitude,
  );
  const found = candidates.map((jumps) =>
    jumps.filter((jump) => noiseFollows.get(magnitude(jump))),
  );
  const all = found.flatMap((jumps, member) =>
    jumps.map(({ at, factor }) => ({ factor, time: times[member][at] })),
  );
  if (all.length === 0) return series.map((values) => ({ values, jumps: [] }));

  // Series that jump alike share one factor, so what a node did besides is left to be found.
  const usual = all.map(({ factor }) => factor).sort((a, b) => a - b)[all.length >> 1];
  const isUsual = ({ factor }: { factor: number }): boolean =>
    factor > usual / 2 && factor < usual * 2;
  const alike = all.filter(isUsual);
  const [shared, sharedTime] = [
    median(alike.map(({ factor }) => factor)),
    median(alike.map(({ time }) => time)),
  ];
  const levelOf = (values: Float64Array, from: number, to: number): number =>
    median(take(values, to - 1, from - 1, SIDE));
  const today = median(
    series.map((values, member) => levelOf(values, found[member].at(-1)?.at ?? 0, values.length)),
  );

  return series.map((values, member) => {
    const jumps = found[member].map((jump) => (isUsual(jump) ? { ...jump, factor: shared } : jump));
    const edges = [0, ...jumps.map(({ at }) => at), values.length];
    const scales = [1];
    for (const { factor } of jumps) scales.push(scales[scales.length - 1] * factor);
    // The part that is most like today's peers keeps its values.
    const kept = least(scales.keys(), (part) =>
      Math.abs(Math.log(levelOf(values, edges[part], edges[part + 1]) / today)),
    );
    const leftBefore =
      jumps.length === 0 &&
      2 * alike.length > series.length &&
      times[member][values.length - 1] < sharedTime;
    const target = leftBefore ? shared : scales[kept ?? 0];
    const evened = values.slice();
    scales.forEach((scale, part) => {
      for (let at = edges[part]; at < edges[part + 1]; at++) evened[at] *= target / scale;
    });
    return { values: evened, jumps };
  });
}

/** `noiseLeft` is 0 if the noise changed by the same factor, and 1 if it stayed as it was. */
function jumpsOf(values: Float64Array): (Jump & { noiseLeft: number })[] {
  let [lowest, highest] = [Infinity, 0];
  for (const value of values) {
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
  }
  if (!(highest >= LEAST_FACTOR * lowest)) return [];

  const logs = values.map(Math.log);
  const smallest = Math.max(Math.log(LEAST_FACTOR), TRANSIENT_SIZE * roughnessOf(logs));
  const cuts: { at: number; size: number }[] = [];
  let previous = NaN;
  levelsOf(logs).forEach((level, at) => {
    if (Number.isNaN(level)) return;
    const size = level - previous;
    previous = level;
    if (!(Math.abs(size) >= smallest)) return;
    const last = cuts.at(-1);
    const returns = last && at - last.at <= LONGEST_TRANSIENT && last.size * size < 0;
    if (returns) cuts.pop();
    else cuts.push({ at, size });
  });

  return cuts.flatMap(({ at }, index) => {
    const [before, after] = [
      take(logs, at - 1, (cuts[index - 1]?.at ?? 0) - 1, SIDE),
      take(logs, at, cuts[index + 1]?.at ?? logs.length, SIDE),
    ].map((side) => Float64Array.from(side));
    const size = median(after) - median(before);
    const noiseLeft = -Math.log(roughnessOf(after) / roughnessOf(before)) / size;
    if (Math.abs(size) < smallest) return [];
    return [
      { at, factor: Math.exp(size), noiseLeft: Number.isFinite(noiseLeft) ? noiseLeft : NaN },
    ];
  });
}

/** A running median, in which the first or the last two values may be a level of their own. */
function levelsOf(logs: Float64Array): Float64Array {
  const [levels, close] = [REACH, 1].map((reach) => runningMedian(logs, reach));
  levels.set(close.subarray(0, REACH + 1));
  const tail = Math.max(logs.length - REACH - 1, 0);
  levels.set(close.subarray(tail), tail);
  return levels;
}

const roughnessOf = (values: Float64Array): number => median(differencesOf(values).map(Math.abs));
