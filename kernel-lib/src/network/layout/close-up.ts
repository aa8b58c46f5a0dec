import { compareNaturally } from "../../core/names";
import type { Topology } from "../topology/topology";
import { routeCables } from "./cables";
import type { Layout, NameLabel, Side } from "./layout";
import { shortNames } from "./short-names";
import { tiersOf } from "./tiers";

/** A taller column leaves its names no room. */
const MOST_IN_COLUMN = 24;
const [OUTER_SIZE, INNER_SIZE] = [0.62, 0.9];
/** Pixels for the names on both sides. */
const NAMES_WIDTH = 390;
/** In a narrow picture, the name in the middle rises clear of the columns. */
const INNER_REACH = 12;

/** The picture that a close-up is to fill, in pixels. */
export interface CloseUpRoom {
  readonly isFlat: boolean;
  readonly width: number;
  readonly height: number;
}

/**
 * Some nodes and their neighbours, taken out of the machine and set in columns, so that each has a
 * line for its name. The fewer of the two sets stand in the middle, with lower tiers to their left
 * and higher ones to their right. All other nodes are at NaN.
 */
export function closeUpLayout(
  topology: Topology,
  subjects: readonly number[],
  neighbours: readonly number[],
  { isFlat, width, height }: CloseUpRoom,
): Layout {
  const { nodes } = topology;
  const { levels } = tiersOf(topology);
  const names = shortNames(topology);
  const inOrder = (set: readonly number[]): number[] =>
    set.toSorted((a, b) => levels[a] - levels[b] || compareNaturally(names[a], names[b]));
  const [inner, outer] = [subjects, neighbours].sort((a, b) => a.length - b.length).map(inOrder);

  const lower = outer.filter((node) => levels[node] < levels[inner[0]]).length;
  const isLopsided = Math.max(lower, outer.length - lower) > MOST_IN_COLUMN;
  const split = isLopsided ? Math.ceil(outer.length / 2) : lower;
  const [left, right] = [outer.slice(0, split), outer.slice(split)];
  const rows = Math.max(left.length, right.length, 2 * inner.length);
  const spacing = rows * Math.min(Math.max((width - NAMES_WIDTH) / (2 * height), 0.1), 0.45);

  const positions = new Float32Array(3 * nodes.length).fill(NaN);
  const sizes = new Float32Array(nodes.length);
  const isSubject = new Set(subjects);
  const column = (members: number[], x: number, side: Side): NameLabel[] => {
    const [size, widest] = x === 0 ? [INNER_SIZE, rows] : [OUTER_SIZE, 1.5];
    // A name that left its place in a column would be read as its neighbour's.
    const reach = side === "above" ? INNER_REACH : 0;
    const pitch = Math.min(rows / members.length, widest);
    return members.map((node, row) => {
      positions.set([x, ((members.length - 1) / 2 - row) * pitch, 0], 3 * node);
      sizes[node] = size;
      return { text: names[node], nodes: [node], side, reach, isStrong: isSubject.has(node) };
    });
  };
  const freeSide = right.length === 0 ? "right" : left.length === 0 ? "left" : "above";
  const labels = [
    ...column(inner, 0, freeSide),
    ...column(left, -spacing, "left"),
    ...column(right, spacing, "right"),
  ];
  return {
    positions,
    sizes,
    ...routeCables(topology, levels, { positions, sizes }, () => false),
    slicings: [],
    labels,
    viewpoint: isFlat ? [0, 0, 1] : [0.2, 0.12, 1],
  };
}
