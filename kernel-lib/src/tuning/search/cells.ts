/** Some ranks, and the places that they will share out. */
export interface Cell {
  readonly ranks: readonly number[];
  readonly places: readonly number[];
}

/** A part for each plane of the cell, with its share of the ranks in the order of their positions. */
export function deal(
  cell: Cell,
  positionOf: (rank: number) => number,
  planeOf: (place: number) => number,
): Cell[] {
  const ranks = [...cell.ranks].sort((a, b) => positionOf(a) - positionOf(b));
  const places = [...cell.places].sort((a, b) => planeOf(a) - planeOf(b));
  const ranksBefore = (index: number): number => Math.ceil((index * ranks.length) / places.length);
  const parts: Cell[] = [];
  for (let first = 0, end = 1; end <= places.length; end++) {
    if (end < places.length && planeOf(places[end]) === planeOf(places[first])) continue;
    const share = ranks.slice(ranksBefore(first), ranksBefore(end));
    parts.push({ ranks: share, places: places.slice(first, end) });
    first = end;
  }
  return parts;
}

export function byRank(
  cells: readonly Cell[],
  ranks: number,
  valueOf: (cell: Cell, index: number) => number,
): Int32Array {
  const values = new Int32Array(ranks);
  for (const [index, cell] of cells.entries()) {
    for (const rank of cell.ranks) values[rank] = valueOf(cell, index);
  }
  return values;
}
