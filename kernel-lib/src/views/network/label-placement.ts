import type { Label, NameLabel, Side, Vector } from "../../network/layout/layout";
import { Occupancy, type ScreenBox } from "./occupancy";

export type { ScreenBox };

/** A picture to be labelled, in pixels from its top left corner. */
export interface Sheet {
  readonly width: number;
  readonly height: number;
  readonly nodeCount: number;
  /** Where a node is, if it is in sight; or where it would be, were it moved by `offset`. */
  boxOf(node: number, offset?: Vector): ScreenBox | undefined;
  widthOf(label: Pick<NameLabel, "text" | "isStrong">): number;
}

export interface PlacedLabel extends ScreenBox {
  readonly text: string;
  readonly isStrong?: boolean;
  /** A line from what it names, if it stands apart. */
  readonly leader?: Line;
}

export interface Line {
  readonly x: number;
  readonly y: number;
  readonly x2: number;
  readonly y2: number;
}

const HALF_HEIGHT = 5.5;
/** From a node to its name, and from one line of names to the next. */
const [GAP, LINE] = [4, 15];
const SIDE_PADDING = 2;
const DEFAULT_REACH = 2;
const SIDES: Readonly<Record<Side, readonly [x: number, y: number]>> = {
  right: [1, 0],
  left: [-1, 0],
  below: [0, 1],
  above: [0, -1],
};

/**
 * Greedy label placement: each label in turn takes the first of its candidate places that is inside
 * the picture and covers no node, label or leader. A label that has no such place is left out.
 */
export function placeLabels(labels: readonly Label[], sheet: Sheet): PlacedLabel[] {
  if (labels.length === 0) return [];
  const room = new Occupancy(sheet.width, sheet.height);
  for (let node = 0; node < sheet.nodeCount; node++) {
    const box = sheet.boxOf(node);
    if (box) room.take(box);
  }
  return labels.flatMap((label) => {
    const placed = firstFree(candidatesFor(label, sheet), room);
    if (!placed) return [];
    room.take(placed);
    if (placed.leader) room.take(boxAround(placed.leader));
    return placed;
  });
}

export function lowered(label: PlacedLabel, by: number): PlacedLabel {
  const { y, leader } = label;
  return {
    ...label,
    y: y + by,
    leader: leader && { ...leader, y: leader.y + by, y2: leader.y2 + by },
  };
}

function firstFree(candidates: Iterable<PlacedLabel>, room: Occupancy): PlacedLabel | undefined {
  for (const place of candidates) {
    if (room.isFree(place) && (!place.leader || room.isFree(boxAround(place.leader)))) return place;
  }
  return undefined;
}

function* candidatesFor(label: Label, sheet: Sheet): Generator<PlacedLabel> {
  const anchor =
    "offset" in label ? sheet.boxOf(label.node, label.offset) : boxAroundNodes(label.nodes, sheet);
  if (!anchor) return;
  const halfWidth = sheet.widthOf(label) / 2 + SIDE_PADDING;
  const shape = { text: label.text, halfWidth, halfHeight: HALF_HEIGHT };
  if ("offset" in label) {
    yield { ...shape, x: anchor.x, y: anchor.y };
    return;
  }

  const { side, reach = DEFAULT_REACH, clearance = 0, isStrong } = label;
  for (const [[dx, dy], lines] of stepsFrom(side, reach)) {
    const from = (distance: number): [number, number] => [
      anchor.x + dx * (anchor.halfWidth + distance),
      anchor.y + dy * (anchor.halfHeight + distance),
    ];
    const distance = GAP + (clearance + lines) * LINE;
    const [[x, y], [x1, y1], [x2, y2]] = [distance, GAP + clearance * LINE - 1, distance].map(from);
    const centre = { x: x + dx * halfWidth, y: y + dy * HALF_HEIGHT };
    const leader = lines > 0 ? { x: x1, y: y1, x2, y2 } : undefined;
    const place = { ...shape, ...centre, isStrong };
    if (dy === 0) {
      yield { ...place, leader };
      continue;
    }
    // At an edge of the picture a name slides inwards, and on a leader it may hang to one side.
    const slack = halfWidth - GAP;
    const inside = Math.min(Math.max(x, halfWidth + 1), sheet.width - halfWidth - 2);
    if (Math.abs(inside - x) > slack) continue;
    yield { ...place, x: inside, leader };
    if (leader) for (const slid of [x + slack, x - slack]) yield { ...place, x: slid, leader };
  }
}

/** Directions and distances in lines: near on its own side, then beside, and then further off. */
function* stepsFrom(side: Side, reach: number): Generator<[readonly [number, number], number]> {
  const own = SIDES[side];
  const others = Object.values(SIDES).filter((direction) => direction !== own);
  const near = own[1] === 0 ? 0 : Math.min(reach, 3);
  for (let lines = 0; lines <= near; lines++) yield [own, lines];
  for (let lines = 0; lines <= reach; lines++) {
    if (lines > near) yield [own, lines];
    for (const direction of others) yield [direction, lines];
  }
}

function boxAroundNodes(nodes: readonly number[], sheet: Sheet): ScreenBox | undefined {
  let [x, y, x2, y2] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const node of nodes) {
    const box = sheet.boxOf(node);
    if (!box) continue;
    x = Math.min(x, box.x - box.halfWidth);
    y = Math.min(y, box.y - box.halfHeight);
    x2 = Math.max(x2, box.x + box.halfWidth);
    y2 = Math.max(y2, box.y + box.halfHeight);
  }
  return x <= x2 ? boxAround({ x, y, x2, y2 }) : undefined;
}

const boxAround = ({ x, y, x2, y2 }: Line): ScreenBox => ({
  x: (x + x2) / 2,
  y: (y + y2) / 2,
  halfWidth: Math.abs(x2 - x) / 2,
  halfHeight: Math.abs(y2 - y) / 2,
});
