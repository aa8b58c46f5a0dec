// ReFrame escapes nothing, so a description, a list or a parameter that holds the separator spreads
// over several cells. What the other columns must look like tells where.

/** What a column can hold. */
export interface Slot {
  /** Whether it can start with this cell. */
  readonly accepts: (cell: string) => boolean;
  /** Whether, after this first cell, it can go on over this one. */
  readonly continues?: (first: string, cell: string) => boolean;
}

/** Enough for the list of a large job's nodes. */
const MOST_EXTRA_CELLS = 20_000;
/** A line that can be read in so many ways is in doubt anyway. */
const MOST_STEPS = 200_000;

/**
 * The cells of each slot, or undefined for a slot whose bounds are in doubt. There is no result if
 * the cells do not fit at all.
 */
export function fitCells(
  cells: readonly string[],
  slots: readonly Slot[],
): (string[] | undefined)[] | undefined {
  const extra = cells.length - slots.length;
  if (extra < 0 || extra > MOST_EXTRA_CELLS) return undefined;
  // For each slot, the cells at which it may end, each with the starts that allow it.
  const reached: Map<number, number[]>[] = [];
  let starts = [0];
  let steps = 0;
  for (const [index, { accepts, continues }] of slots.entries()) {
    const ends = new Map<number, number[]>();
    for (const start of starts.filter((at) => accepts(cells[at]))) {
      for (let end = start + 1; end <= index + 1 + extra; end++) {
        if (++steps > MOST_STEPS) return undefined;
        if (!ends.get(end)?.push(start)) ends.set(end, [start]);
        if (end === cells.length || !continues?.(cells[start], cells[end])) break;
      }
    }
    reached.push(ends);
    starts = [...ends.keys()];
  }

  const fitted: (string[] | undefined)[] = [];
  let ends = [cells.length];
  for (const startsByEnd of reached.reverse()) {
    const from = [...new Set(ends.flatMap((end) => startsByEnd.get(end) ?? []))];
    if (from.length === 0) return undefined;
    fitted.push(from.length === 1 && ends.length === 1 ? cells.slice(from[0], ends[0]) : undefined);
    ends = from;
  }
  return fitted.reverse();
}
