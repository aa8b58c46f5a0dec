import FlatQueue from "flatqueue";
import { ROUNDING } from "../steps";
import type { Graph } from "./graph";

/** How many ranks side 1 may hold. */
export interface Balance {
  readonly least: number;
  readonly most: number;
}

/** Two sides of a graph. */
export interface Cut {
  readonly sides: Uint8Array;
  /** The weight between the sides, and the pulls of side 1. */
  readonly cost: number;
  /** By how many ranks it misses its balance. */
  readonly excess: number;
}

const MOST_PASSES = 6;
/** A pass ends after this many moves that found nothing better. */
const PATIENCE = 60;

export function isBetter(a: Omit<Cut, "sides">, b: Omit<Cut, "sides">): boolean {
  return a.excess === b.excess
    ? a.cost < b.cost - ROUNDING * Math.abs(b.cost)
    : a.excess < b.excess;
}

/**
 * The refinement of Fiduccia and Mattheyses. A pass moves each vertex at most once, always the one
 * that costs least even if that makes the cut worse, and then goes back to the best that it saw.
 */
export function refine(graph: Graph, sides: Uint8Array, balance: Balance): Cut {
  const refiner = new Refiner(graph, sides, balance);
  for (let pass = 0; pass < MOST_PASSES; pass++) if (!refiner.pass()) break;
  return { sides, ...refiner.figures() };
}

class Refiner {
  private cost = 0;
  /** The ranks on side 1. */
  private held = 0;
  /** What it would add to the cost to move each vertex. */
  private readonly rises: Float64Array;
  private readonly isLocked: Uint8Array;
  private readonly queues = [new FlatQueue<number>(), new FlatQueue<number>()];

  constructor(
    private readonly graph: Graph,
    private readonly sides: Uint8Array,
    private readonly balance: Balance,
  ) {
    const { partners, sizes, pulls } = graph;
    const { ranks, starts, partner, weight } = partners;
    this.isLocked = new Uint8Array(ranks);
    this.rises = pulls.map((pull, vertex) => (sides[vertex] ? -pull : pull));
    for (let vertex = 0; vertex < ranks; vertex++) {
      this.held += sides[vertex] * sizes[vertex];
      this.cost += sides[vertex] * pulls[vertex];
      for (let row = starts[vertex]; row < starts[vertex + 1]; row++) {
        const isCut = sides[partner[row]] !== sides[vertex];
        this.rises[vertex] += isCut ? -weight[row] : weight[row];
        if (isCut) this.cost += weight[row] / 2;
      }
    }
  }

  figures(): Omit<Cut, "sides"> {
    const { cost, held, balance } = this;
    return { cost, excess: Math.max(balance.least - held, held - balance.most, 0) };
  }

  /** True if it found a better cut. */
  pass(): boolean {
    const { sides, rises, queues, isLocked } = this;
    isLocked.fill(0);
    for (const queue of queues) queue.clear();
    rises.forEach((rise, vertex) => queues[sides[vertex]].push(vertex, rise));
    const moved: number[] = [];
    let [best, kept] = [this.figures(), 0];
    while (moved.length < kept + PATIENCE) {
      const vertex = this.next();
      if (vertex === undefined) break;
      isLocked[vertex] = 1;
      this.move(vertex);
      moved.push(vertex);
      const now = this.figures();
      if (isBetter(now, best)) [best, kept] = [now, moved.length];
    }
    isLocked.fill(1);
    for (const vertex of moved.slice(kept)) this.move(vertex);
    return kept > 0;
  }

  /** From the side that is too full, or else the cheaper of the two. */
  private next(): number | undefined {
    const { held, balance, rises } = this;
    const joining = held > balance.most ? undefined : this.cheapestOn(0);
    const leaving = held < balance.least ? undefined : this.cheapestOn(1);
    if (joining === undefined || leaving === undefined) return joining ?? leaving;
    return rises[joining] <= rises[leaving] ? joining : leaving;
  }

  /** A vertex is queued anew whenever its rise changes, so its earlier entries are dropped here. */
  private cheapestOn(side: number): number | undefined {
    const queue = this.queues[side];
    for (let vertex; (vertex = queue.peek()) !== undefined; queue.pop()) {
      if (!this.isLocked[vertex] && queue.peekValue() === this.rises[vertex]) return vertex;
    }
    return undefined;
  }

  private move(vertex: number): void {
    const { sides, rises } = this;
    const { starts, partner, weight } = this.graph.partners;
    this.cost += rises[vertex];
    this.held += (sides[vertex] ? -1 : 1) * this.graph.sizes[vertex];
    rises[vertex] = -rises[vertex];
    sides[vertex] ^= 1;
    for (let row = starts[vertex]; row < starts[vertex + 1]; row++) {
      const other = partner[row];
      rises[other] += (sides[other] === sides[vertex] ? 2 : -2) * weight[row];
      if (!this.isLocked[other]) this.queues[sides[other]].push(other, rises[other]);
    }
  }
}
