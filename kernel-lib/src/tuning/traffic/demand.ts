import { machinesOf } from "./machines";
import type { PairColumns } from "./pairs";
import type { Job, Mapping } from "./traffic";

/** Traffic once its ranks are placed: `source` and `target` are nodes, and may be the same. */
export interface Demand extends PairColumns {
  readonly toAll: number;
  /** How many ranks each node holds. */
  readonly ranksOn: Float64Array;
}

export function demandOf({ topology, traffic }: Job, { nodeOf }: Mapping): Demand {
  const machines = machinesOf(topology);
  const ranksOn = new Float64Array(machines.length);
  for (const node of nodeOf) ranksOn[machines[node]]++;
  const placed = (ranks: Uint32Array): Uint32Array => ranks.map((rank) => machines[nodeOf[rank]]);
  const { source, target, volume, toAll } = traffic;
  return { source: placed(source), target: placed(target), volume, toAll, ranksOn };
}
