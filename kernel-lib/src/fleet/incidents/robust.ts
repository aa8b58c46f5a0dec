/** Up to `count` numbers, from `from` towards `limit`, which is left out. */
export function take(values: Float64Array, from: number, limit: number, count: number): number[] {
  const taken: number[] = [];
  const step = limit > from ? 1 : -1;
  for (let at = from; at !== limit && taken.length < count; at += step) {
    if (!Number.isNaN(values[at])) taken.push(values[at]);
  }
  return taken;
}

/** Winsorises a value, so that an outlier counts for no more than `limit`. */
export const clip = (value: number, limit: number): number =>
  Math.min(Math.max(value, -limit), limit);

/**
 * The median of the 2·reach + 1 values around each one, skipping NaN. The ends share the first and
 * the last full window. Unlike a mean, it keeps a step sharp and ignores short excursions.
 */
export function runningMedian(values: Float64Array, reach: number): Float64Array {
  const present = new Uint32Array(values.length);
  let count = 0;
  for (let at = 0; at < values.length; at++) if (!Number.isNaN(values[at])) present[count++] = at;
  const size = Math.min(2 * reach + 1, count);
  const sorted = new Float64Array(size).map((_, index) => values[present[index]]).sort();

  const medians = new Float64Array(values.length).fill(NaN);
  for (let index = 0; index < count; index++) {
    if (index > reach && index + reach < count) {
      replace(sorted, values[present[index - reach - 1]], values[present[index + reach]]);
    }
    medians[present[index]] = (sorted[(size - 1) >> 1] + sorted[size >> 1]) / 2;
  }
  return medians;
}

function replace(sorted: Float64Array, leaving: number, entering: number): void {
  let at = 0;
  while (sorted[at] !== leaving) at++;
  for (; at > 0 && sorted[at - 1] > entering; at--) sorted[at] = sorted[at - 1];
  for (; at + 1 < sorted.length && sorted[at + 1] < entering; at++) sorted[at] = sorted[at + 1];
  sorted[at] = entering;
}

/** The change from each value to the next, passing over NaN. */
export function differencesOf(values: Float64Array): Float64Array {
  const differences = new Float64Array(values.length);
  let count = 0;
  let previous = NaN;
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isNaN(previous)) differences[count++] = value - previous;
    previous = value;
  }
  return differences.subarray(0, count);
}

const GOLDEN_RATIO = 0.618034;

/** At most `most` of some items, one from each stretch. A fixed stride might meet only even nodes. */
export function sampled<Item>(items: readonly Item[], most: number): Item[] {
  if (items.length <= most) return [...items];
  return Array.from(
    { length: most },
    (_, at) => items[Math.floor(((at + ((at * GOLDEN_RATIO) % 1)) * items.length) / most)],
  );
}
