import { coordinatesOf } from "../../network/topology/grid";
import type { Grid } from "../../network/topology/topology";
import { byRank, deal, type Cell } from "./cells";
import { Waves } from "./eigenvectors";
import type { Partners } from "./partners";
import type { Problem } from "./problem";
import { corner } from "./regions";
import { between, type Random, type Steps } from "./steps";

/**
 * A direction that closes on itself costs about half as much around a ring as folded onto it. A
 * smaller gain comes from two open directions posing as a circle, which spoils the later passes.
 */
const TRUE_CIRCLE = 0.78;

/**
 * Spectral embedding of the traffic graph in a torus or mesh, which gives each rank's place. For each
 * axis it finds an eigenvector of the graph, and deals the ranks out to the planes in its order.
 * Annealing cannot do this for a large job: it freezes with the graph twisted around the torus.
 */
export function* embed(problem: Problem, grid: Grid, attempt: number): Steps<Int32Array> {
  const { job, partners, random } = problem;
  const points = Array.from(job.allocation, (node) => coordinatesOf(grid.sizes, node));
  const ranks = Array.from({ length: partners.ranks }, (_, rank) => rank);
  const places = corner(points, Math.ceil(ranks.length / job.ranksPerNode));
  const lengths = grid.sizes.map((_, axis) => new Set(places.map((at) => points[at][axis])).size);
  const passes = passesOf(grid.sizes, lengths, attempt, random);
  let cells: Cell[] = [{ ranks, places }];
  for (const [done, { axis, thickness, period }] of passes.entries()) {
    const planeOf = (place: number): number => Math.floor(points[place][axis] / thickness) % period;
    const cellOf = byRank(cells, ranks.length, (_, index) => index);
    const waves = new Waves(partners, cellOf, cells.length);
    const share = done / passes.length;
    const line = yield* between(share, share, waves.line(random));
    const dealt = (position: Float64Array): { parts: Cell[]; cost: number } => {
      const parts = cells.flatMap((cell) => deal(cell, (rank) => position[rank], planeOf));
      const planes = byRank(parts, ranks.length, ({ places }) => planeOf(places[0]));
      return { parts, cost: hopBytesAlong(partners, planes, grid.wraps ? period : Infinity) };
    };
    let choice = dealt(line);
    if (grid.wraps) {
      const around = dealt(cutOpen(yield* between(share, share, waves.circle(line, random))));
      if (around.cost < TRUE_CIRCLE * choice.cost) choice = around;
    }
    cells = choice.parts;
  }
  return byRank(cells, ranks.length, ({ places }) => places[0]);
}

/** Turns angles into positions that start after their widest gap, so that no layer is cut in two. */
function cutOpen(angles: Float64Array): Float64Array {
  const sorted = angles.slice().sort();
  let [first, widest] = [sorted[0], sorted[0] + 2 * Math.PI - sorted[sorted.length - 1]];
  for (let index = 1; index < sorted.length; index++) {
    const gap = sorted[index] - sorted[index - 1];
    if (gap > widest) [first, widest] = [sorted[index], gap];
  }
  return angles.map((angle) => (angle < first ? angle + 2 * Math.PI : angle));
}

function hopBytesAlong(partners: Partners, planes: Int32Array, circumference: number): number {
  const { ranks, starts, partner, weight } = partners;
  let sum = 0;
  for (let rank = 0; rank < ranks; rank++) {
    for (let row = starts[rank]; row < starts[rank + 1]; row++) {
      const straight = Math.abs(planes[rank] - planes[partner[row]]);
      sum += weight[row] * Math.min(straight, circumference - straight);
    }
  }
  return sum;
}

/** One turn of an embedding, which deals the ranks out to some layers along an axis. */
export interface Pass {
  readonly axis: number;
  /** The planes in a layer. */
  readonly thickness: number;
  /** The layers after which their numbers start again. */
  readonly period: number;
}

/**
 * The passes of an attempt, for a job that takes up `lengths` of the grid's `sizes`. The first
 * attempt takes the longest axis first, since the slowest wave runs the longest way. Unequal volumes
 * can upset that, so the others take the axes at random.
 *
 * Two attempts in three deal an axis out in two passes, thick layers and the planes within them.
 * That folds a graph with too few or too long directions to fit, as one folds a sheet into a drawer.
 */
function passesOf(
  sizes: readonly number[],
  lengths: readonly number[],
  attempt: number,
  random: Random,
): Pass[] {
  const keys = attempt === 0 ? lengths : lengths.map(random);
  const passes = [...sizes.keys()]
    .filter((axis) => lengths[axis] > 1)
    .sort((a, b) => keys[b] - keys[a])
    .map((axis): Pass => ({ axis, thickness: 1, period: sizes[axis] }));
  if (attempt % 3 === 0 || passes.length === 0) return passes;

  const [{ axis }, ...others] = passes;
  const length = lengths[axis];
  const divisors = Array.from({ length }, (_, n) => n).filter((n) => n > 1 && length % n === 0);
  if (divisors.length === 0) return passes;
  const thickness = divisors[Math.floor(random() * divisors.length)];
  const coarse = { axis, thickness, period: Math.ceil(sizes[axis] / thickness) };
  const fine = { axis, thickness: 1, period: thickness };
  return [coarse, fine, ...others];
}
