import type { Steps } from "../../core/steps";
import { machinesOf } from "./machines";
import type { PairColumns } from "./pairs";
import type { Job, Mapping } from "./traffic";

/** Traffic once its ranks are placed: `source` and `target` are nodes, and may be the same. */
export interface Demand extends PairColumns {
  readonly toAll: number;
  /** How many ranks each node holds. */
  readonly ranksOn: Float64Array;
}

const ROWS_PER_STEP = 20_000;

/** Gives `route` a demand's rows a stretch at a time, and pauses between the stretches. */
export function* byRows({ volume }: Demand, route: (first: number, end: number) => void): Steps {
  for (let first = 0; first < volume.length; first += ROWS_PER_STEP) {
    if (first > 0) yield first / volume.length;
    route(first, Math.min(first + ROWS_PER_STEP, volume.length));
  }
}

export function demandOf({ topology, traffic }: Job, { nodeOf }: Mapping): Demand {
  const machines = machinesOf(topology);
  const ranksOn = new Float64Array(machines.length);
  for (const node of nodeOf) ranksOn[machines[node]]++;
  const placed = (ranks: Uint32Array): Uint32Array => ranks.map((rank) => machines[nodeOf[rank]]);
  const { source, target, volume, toAll } = traffic;
  return { source: placed(source), target: placed(target), volume, toAll, ranksOn };
}
