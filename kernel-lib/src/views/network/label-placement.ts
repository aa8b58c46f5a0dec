import { least } from "d3-array";
import { times } from "../../network/layout/folded-grid";
import type { AxisLabel, Label, NameLabel, Side } from "../../network/layout/layout";
import { Occupancy, type ScreenBox } from "./occupancy";

/** A picture to be labelled, in pixels from its top left corner. */
export interface Sheet {
  readonly width: number;
  readonly height: number;
  readonly nodeCount: number;
  /** What else labels must keep off. */
  readonly obstacles?: readonly ScreenBox[];
  /** Undefined for a node that is out of sight. */
  boxOf(node: number): ScreenBox | undefined;
  pointAt(place: Omit<AxisLabel, "text">): { x: number; y: number } | undefined;
  widthOf(label: Pick<NameLabel, "text" | "isStrong">): number;
}

export interface PlacedLabel extends ScreenBox {
  readonly lines: readonly string[];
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

/** From one line of a label to its next. */
const LEADING = 11;
/** From a node to its name, and from one line of names to the next. */
const [GAP, LINE] = [4, 15];
const SIDE_PADDING = 2;
const LONGEST_UNBROKEN = 12;
/** A coordinate may move outwards from its node, to these multiples of its distance. */
const STRETCHES = [1, 1.15, 1.3, 1.45];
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
  for (const box of sheet.obstacles ?? []) room.take(box);
  return labels.flatMap((label) => {
    const candidates = "offset" in label ? placesOnAxis(label, sheet) : placesAround(label, sheet);
    const placed = firstFree(candidates, room);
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

/** Each line of a label, at its own middle. */
export function linesOf({ lines, x, y }: PlacedLabel): { text: string; x: number; y: number }[] {
  return lines.map((text, line) => ({ text, x, y: y + (line - (lines.length - 1) / 2) * LEADING }));
}

function firstFree(candidates: Iterable<PlacedLabel>, room: Occupancy): PlacedLabel | undefined {
  for (const place of candidates) {
    if (room.isFree(place) && (!place.leader || room.isFree(boxAround(place.leader)))) return place;
  }
  return undefined;
}

function* placesOnAxis({ text, node, offset }: AxisLabel, sheet: Sheet): Generator<PlacedLabel> {
  const shape = shapeOf([text], false, sheet);
  for (const stretch of STRETCHES) {
    const place = sheet.pointAt({ node, offset: times(offset, stretch) });
    if (place) yield { ...place, ...shape };
  }
}

function* placesAround(label: NameLabel, sheet: Sheet): Generator<PlacedLabel> {
  const { text, nodes, side, reach = DEFAULT_REACH, clearance = 0, isStrong = false } = label;
  const anchor = boxAroundNodes(nodes, sheet);
  if (!anchor) return;
  const isSet = nodes.length > 1 && side === "below";
  // The name of a rack that is wider than the rack would crowd out those of its neighbours.
  const isWide = isSet && reach > 0 && sheet.widthOf(label) > 2 * anchor.halfWidth;
  const shape = shapeOf(isWide ? inTwoLines(text) : [text], isStrong, sheet);
  const { halfWidth, halfHeight } = shape;
  for (const [[dx, dy], lines] of stepsFrom(side, reach, isSet || reach === 0)) {
    const from = (distance: number): [number, number] => [
      anchor.x + dx * (anchor.halfWidth + distance),
      anchor.y + dy * (anchor.halfHeight + distance),
    ];
    const distance = GAP + (clearance + lines) * LINE;
    const [[x, y], [x1, y1], [x2, y2]] = [distance, GAP + clearance * LINE - 1, distance].map(from);
    const centre = { x: x + dx * halfWidth, y: y + dy * halfHeight };
    const leader = lines > 0 ? { x: x1, y: y1, x2, y2 } : undefined;
    const place = { ...shape, ...centre };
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

function shapeOf(lines: string[], isStrong: boolean, sheet: Sheet): Omit<PlacedLabel, "x" | "y"> {
  const width = Math.max(...lines.map((text) => sheet.widthOf({ text, isStrong })));
  const halfHeight = (lines.length * LEADING) / 2;
  return { lines, isStrong, halfWidth: width / 2 + SIDE_PADDING, halfHeight };
}

/** Broken after the space, hyphen or underscore that is nearest the middle, if it is long. */
function inTwoLines(text: string): string[] {
  const breaks = Array.from(text.matchAll(/[-_ ](?=.)/g), ({ index }) => index + 1);
  const at = least(breaks, (index) => Math.abs(index - text.length / 2));
  return at && text.length > LONGEST_UNBROKEN ? [text.slice(0, at).trim(), text.slice(at)] : [text];
}

/** Directions and distances in lines: near on its own side, then beside, and then further off. */
function* stepsFrom(
  side: Side,
  reach: number,
  keepsSide: boolean,
): Generator<[readonly [number, number], number]> {
  const own = SIDES[side];
  const others = keepsSide ? [] : Object.values(SIDES).filter((direction) => direction !== own);
  const near = own[1] === 0 ? 0 : Math.min(reach, 4);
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
