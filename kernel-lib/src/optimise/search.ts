import { randomLcg } from "d3-random";
import { namedMapping } from "../mapping/named";
import { loadsOf } from "../traffic/loads";
import type { Job, Mapping } from "../traffic/traffic";
import { anneal } from "./anneal";
import { HopEnergy } from "./hop-energy";
import { machineOf, placesOfNodes } from "./machine";
import { checkOptions, type SearchOptions, type SearchProgress } from "./options";
import { partnersOf } from "./partners";
import { Seating } from "./seating";

export type { Objective, SearchOptions, SearchProgress } from "./options";

/** Looks for a better mapping, from the traffic's rows alone. It never ends worse than its start. */
export function* searchMapping(
  job: Job,
  options: SearchOptions = {},
): Generator<SearchProgress, Mapping> {
  checkOptions(options);
  const { start = namedMapping(job, "default"), objective, seed = 1, effort = 1 } = options;
  const costOf = (mapping: Mapping): number =>
    loadsOf(job, mapping)[objective === "max-link-load" ? "maxLinkLoad" : "hopBytes"];
  const startCost = costOf(start);
  const waiting = { cost: startCost, startCost, best: () => start };
  const steps = machineOf(job);
  let step = steps.next();
  for (; !step.done; step = steps.next()) yield { ...waiting, share: 0 };
  const placeOfNode = placesOfNodes(job);
  const partners = partnersOf(job.traffic);
  const places = Int32Array.from(start.nodeOf, (node) => placeOfNode[node]);
  const energy = new HopEnergy(new Seating(step.value, partners, places), job.traffic.toAll);
  const scale = partners.weight.reduce((sum, weight) => sum + weight, 0) / partners.ranks / 3;
  const schedule = { moves: 3000 * effort * partners.ranks, hot: scale, cold: scale / 8 };
  for (const share of anneal(energy, schedule, randomLcg(seed))) yield { ...waiting, share };
  const nodeOf = Uint32Array.from(energy.seating.placeOf, (place) => job.allocation[place]);
  const found = { name: "optimised", nodeOf };
  return costOf(found) < startCost ? found : start;
}
