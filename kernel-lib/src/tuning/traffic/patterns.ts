import { FleetlensError } from "../../core/error";
import { formatCount } from "../../core/format";
import { unknownName } from "../../core/names";
import {
  badOption,
  checkOptions,
  checkValues,
  required,
  trueOrFalse,
  wholeFrom,
} from "../../core/options";
import { coordinatesOf, nodeAt, nodeCountOf, stridesOf } from "../../network/topology/grid";
import type { Topology } from "../../network/topology/topology";
import { boxOf } from "./factors";
import { rankCount } from "./limits";
import { hostsOf } from "./machines";
import { Pairs } from "./pairs";
import { seededDraw, type Draw } from "./random";
import type { Traffic } from "./traffic";

export const PATTERNS = [
  "halo",
  "all-to-all",
  "transpose",
  "ring",
  "tree",
  "hot-spot",
  "random",
] as const;

export type PatternName = (typeof PATTERNS)[number];

export interface PatternOptions {
  readonly ranks?: number;
  /** The grid that the ranks form, first axis fastest. Default: close to a cube, or a square. */
  readonly grid?: readonly number[];
  /** Whether a halo or a ring wraps around. Default: true. */
  readonly periodic?: boolean;
  /** For "random". Default: 1. */
  readonly seed?: number;
  /** The rank that a tree or a hot spot sends to. Default: 0. */
  readonly root?: number;
}

interface Shape {
  readonly ranks: number;
  readonly grid: readonly number[];
  readonly periodic: boolean;
  readonly root: number;
  readonly draw: Draw;
}

const MOST_AXES = 8;
const RANDOM_PARTNERS = 6;
const DEFAULT_AXES: Partial<Record<PatternName, number>> = { halo: 3, transpose: 2 };

/** The ranks that a rank sends a message to. */
const PARTNERS: Record<PatternName, (rank: number, shape: Shape) => number[]> = {
  halo: neighbours,
  "all-to-all": () => [],
  transpose: (rank, { grid }) => [nodeAt(grid.toReversed(), coordinatesOf(grid, rank).reverse())],
  ring: (rank, { ranks, periodic }) => (periodic || rank + 1 < ranks ? [(rank + 1) % ranks] : []),
  tree(rank, { ranks, root }) {
    // A binomial tree: counted from the root, a rank's parent lacks its lowest set bit.
    const relative = (rank - root + ranks) % ranks;
    return [((relative & (relative - 1)) + root) % ranks];
  },
  "hot-spot": (_, { root }) => [root],
  random(rank, { ranks, draw }) {
    const chosen = new Set<number>();
    while (chosen.size < Math.min(RANDOM_PARTNERS, ranks - 1)) {
      chosen.add((rank + 1 + draw(ranks - 1)) % ranks);
    }
    return [...chosen];
  },
};

/** A synthetic traffic matrix, in which each message counts one. */
export function pattern(name: PatternName, options: PatternOptions = {}): Traffic {
  if (!PATTERNS.includes(name)) throw unknownName("pattern", name, PATTERNS);
  const shape = shapeOf(name, options);
  const { ranks, grid } = shape;
  const pairs = new Pairs();
  for (let rank = 0; rank < ranks; rank++) {
    for (const partner of PARTNERS[name](rank, shape)) {
      if (partner !== rank) pairs.add(rank, partner, 1);
    }
  }
  return {
    name,
    unit: "messages",
    ranks,
    ...pairs.finish(ranks),
    toAll: name === "all-to-all" ? 1 : 0,
    ...(grid.length > 1 && { grid }),
    synthetic: true,
  };
}

/**
 * A pattern for a machine: by default a rank for each host, and for a halo that fills a torus or
 * mesh, a grid of that shape.
 */
export function patternFor(
  name: string,
  { topology, ranks: wanted }: { readonly topology: Topology; readonly ranks?: number },
  options: Omit<PatternOptions, "ranks"> = {},
): Traffic {
  if (options.grid) return pattern(name as PatternName, { ...options, ranks: wanted });
  const ranks = wanted ?? hostsOf(topology).length;
  checkValues({ ranks }, { ranks: rankCount });
  const sizes = name === "halo" ? topology.grid?.sizes : undefined;
  const share = ranks / topology.nodes.length;
  const box = sizes && Number.isInteger(share) ? boxOf(share, sizes.length) : undefined;
  const grid = box && sizes?.map((size, axis) => size * box[axis]);
  return pattern(name as PatternName, { ...options, ranks, grid });
}

function shapeOf(name: PatternName, options: PatternOptions): Shape {
  checkOptions(options, { periodic: trueOrFalse }, ["ranks", "grid", "seed", "root"]);
  const { grid, periodic = true, root = 0, seed } = options;
  if (grid !== undefined) checkRankGrid(grid, options.ranks);
  const ranks = grid ? nodeCountOf(grid) : options.ranks;
  if (ranks === undefined) {
    throw new FleetlensError("Give the pattern's size, as { ranks: 512 } or { grid: [8, 8, 8] }.");
  }
  checkValues({ ranks, root }, { ranks: rankCount, root: wholeFrom(0, ranks - 1) });
  return {
    ranks,
    grid: grid ? [...grid] : boxOf(ranks, DEFAULT_AXES[name] ?? 1).sort((a, b) => b - a),
    periodic,
    root,
    draw: seededDraw(seed),
  };
}

function checkRankGrid(grid: unknown, ranks: number | undefined): void {
  if (!Array.isArray(grid) || grid.length < 1 || grid.length > MOST_AXES) {
    throw badOption("grid", grid, `1 to ${MOST_AXES} sizes, such as [32, 16]`);
  }
  const sizes = grid as number[];
  for (const size of sizes) checkValues({ grid: size }, { grid: required(rankCount) });
  if (ranks === undefined || ranks === nodeCountOf(sizes)) return;
  throw new FleetlensError(
    `A grid of ${sizes.join("×")} has ${formatCount(nodeCountOf(sizes))} ranks, not ${formatCount(ranks)}. Give the grid or the ranks.`,
  );
}

function neighbours(rank: number, { grid, periodic }: Shape): number[] {
  const strides = stridesOf(grid);
  return coordinatesOf(grid, rank).flatMap((here, axis) =>
    [here + 1, here - 1]
      .filter((there) => periodic || (there >= 0 && there < grid[axis]))
      .map((there) => rank + (((there + grid[axis]) % grid[axis]) - here) * strides[axis]),
  );
}
