import { sum } from "d3-array";
/** A rectangle of a plan, which places what it holds once its own corner is known. */
export interface Box {
  readonly width: number;
  readonly depth: number;
  place(left: number, back: number): void;
}

export interface Shelves extends Box {
  readonly rows: number;
}

export interface Shelving {
  readonly gap: number;
  /** Between rows. Default: `gap`. */
  readonly aisle?: number;
  /** The ratio of width to depth to aim for. */
  readonly aspect: number;
  /** Rows are filled to this width at least, where something above takes it anyway. */
  readonly leastWidth?: number;
}

export const largest = <T>(items: readonly T[], size: (item: T) => number): number =>
  items.reduce((most, item) => Math.max(most, size(item)), 0);

/** How many of `count` equal cells go in a row, preferring rows that are all full. */
export function columnsFor(count: number, cellAspect: number, aspect: number): number {
  const ideal = Math.sqrt((count * aspect) / cellAspect);
  let best = { columns: 1, cost: Infinity };
  for (let columns = 1; columns <= Math.min(count, 2 * ideal + 1); columns++) {
    const unused = (Math.ceil(count / columns) * columns) / count - 1;
    const cost = Math.abs(Math.log(columns / ideal)) + 3 * unused;
    if (cost <= best.cost) best = { columns, cost };
  }
  return best.columns;
}

/** Boxes in rows, in reading order. */
export function shelve(boxes: readonly Box[], shelving: Shelving): Shelves {
  const { gap, aisle = gap, aspect, leastWidth = 0 } = shelving;
  const mean = (size: (box: Box) => number): number =>
    sum(boxes, (box) => size(box)) / boxes.length;
  const pitch = mean((box) => box.width + gap);
  const columns = columnsFor(boxes.length, pitch / mean((box) => box.depth + aisle), aspect);
  const limit = Math.max(columns, Math.floor((leastWidth + gap) / pitch)) * pitch;

  const corners: [number, number][] = [];
  let [x, y, width, depth, rows] = [0, 0, 0, 0, Math.min(boxes.length, 1)];
  for (const box of boxes) {
    // A box stays in the row if most of it fits, so unequal boxes leave no orphan.
    if (x > 0 && x + box.width / 2 > limit) [x, y, rows] = [0, depth + aisle, rows + 1];
    corners.push([x, y]);
    width = Math.max(width, x + box.width);
    depth = Math.max(depth, y + box.depth);
    x += box.width + gap;
  }
  const place = (left: number, back: number): void =>
    boxes.forEach((box, index) => box.place(left + corners[index][0], back + corners[index][1]));
  return { width, depth, rows, place };
}

/** Boxes around a circle, so that a cable between any two has the middle to itself. */
export function encircle(boxes: readonly Box[], gap: number): Box {
  if (boxes.length < 3) return shelve(boxes, { gap, aspect: 1000 });
  const [width, depth] = [largest(boxes, (box) => box.width), largest(boxes, (box) => box.depth)];
  const radius = (Math.hypot(width, depth) + gap) / (2 * Math.sin(Math.PI / boxes.length));
  const place = (left: number, back: number): void =>
    boxes.forEach((box, index) => {
      const angle = (2 * Math.PI * (index - 0.5)) / boxes.length;
      box.place(
        left + radius * (1 + Math.sin(angle)) + (width - box.width) / 2,
        back + radius * (1 - Math.cos(angle)) + (depth - box.depth) / 2,
      );
    });
  return { width: 2 * radius + width, depth: 2 * radius + depth, place };
}

/** One box behind the other or, without a gap, on the same ground; both centred. */
export function stack(first: Box, second: Box, gap?: number): Box {
  const width = Math.max(first.width, second.width);
  const depth =
    gap === undefined ? Math.max(first.depth, second.depth) : first.depth + gap + second.depth;
  const share = gap === undefined ? 0.5 : 0;
  const place = (left: number, back: number): void => {
    first.place(left + (width - first.width) / 2, back + (depth - first.depth) * share);
    second.place(left + (width - second.width) / 2, back + (depth - second.depth) * (1 - share));
  };
  return { width, depth, place };
}
