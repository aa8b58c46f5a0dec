import { checkValues } from "../../core/options";
import { checkMapping } from "../mapping/check";
import { namedMapping } from "../mapping/named";
import { Unroutable } from "../traffic/by-tables";
import { SHORTEST, tablesOf } from "../traffic/job";
import { loadsOf, loadSteps } from "../traffic/loads";
import type { Job, Loads, Mapping } from "../traffic/traffic";
import { anneal } from "./anneal";
import { HopSearch } from "./hop-search";
import { LinkEnergy } from "./link-energy";
import { placesOf } from "./machine";
import { SEARCH_RULES, type Objective, type SearchOptions, type SearchProgress } from "./options";
import { problemOf, type Problem } from "./problem";
import { Seating } from "./seating";
import { between, ROUNDING, type Steps } from "./steps";

const PREPARED = 0.01;
/** In units of a rank's mean share of the hop-bytes, or of the congestion. */
const RELIEF = { "hop-bytes": { hot: 0.15, cold: 0.01 }, "max-link-load": { hot: 1, cold: 0.05 } };

/**
 * Looks for a better mapping, from the matrix alone, and pauses every few milliseconds. It never
 * ends worse than its start, which it returns as it is if nothing beats it. `startLoads` spares it
 * routing the start, which has no pause.
 */
export function* searchMapping(
  job: Job,
  options: SearchOptions = {},
  startLoads?: Loads,
): Generator<SearchProgress, Mapping> {
  checkValues(options, SEARCH_RULES);
  const { objective = "hop-bytes" } = options;
  const start = checkMapping(job, options.start ?? namedMapping(job, "default"));
  const loads = startLoads ?? loadsOf(job, start);
  const best = new Best(start, loads, objective, job.allocation);
  yield best.progress(0);

  function* search(): Steps {
    const problem = yield* between(0, PREPARED, problemOf(job, options));
    if (objective === "hop-bytes" && !tablesOf(job)) {
      yield* between(PREPARED, 1, lowerHopBytes(problem, best, loads.hopBytes));
    } else {
      // Short routes load few links, so they are the best place to start from.
      const shortest = yield* between(PREPARED, 0.4, shortenRoutes(problem, best));
      const detours = between(0.4, 0.4, hasDetours(job, best, shortest));
      if (objective === "hop-bytes" && !(yield* detours)) return;
      yield* between(0.4, 1, relieveLinks(problem, best, objective));
    }
  }
  if (loads.hopBytes > 0) for (const share of search()) yield best.progress(share);
  yield best.progress(1);
  return best.mapping;
}

function* lowerHopBytes(problem: Problem, best: Best, startCost: number): Steps {
  const search = new HopSearch(problem, placesOf(problem.job, best.mapping));
  for (const share of search.run()) {
    const hopBytes = Math.max(startCost - search.saved, 0);
    best.offer(search.best, { hopBytes, maxLinkLoad: NaN });
    yield share;
  }
}

/** Routing everything takes too long for each pause, so it is done between the stages. */
function* shortenRoutes(problem: Problem, best: Best): Steps<Mapping> {
  const search = new HopSearch(problem, placesOf(problem.job, best.mapping));
  yield* search.run(function* (places) {
    try {
      best.offer(places, yield* loadSteps(problem.job, best.mappingOf(places)));
    } catch (error) {
      // These stages count hops on shortest paths, and know of no gap in the tables.
      if (!(error instanceof Unroutable)) throw error;
    }
  });
  return best.mappingOf(search.best);
}

/** If the tables do as well as shortest paths could, following them finds nothing more. */
function* hasDetours(job: Job, best: Best, shortest: Mapping): Steps<boolean> {
  const { hopBytes } = yield* loadSteps({ ...job, routing: SHORTEST }, shortest);
  return best.hopBytes > hopBytes * (1 + ROUNDING);
}

/** Anneals with every message on its real path. */
function* relieveLinks(problem: Problem, best: Best, objective: Objective): Steps {
  const { job, machine, partners, work, random } = problem;
  const loads = yield* between(0, 0, loadSteps(job, best.mapping));
  if (loads.maxLinkLoad === 0) return;
  const seating = new Seating(machine, partners, placesOf(job, best.mapping));
  const energy = new LinkEnergy(seating, job, loads, objective);
  for (const share of anneal(energy, { ...RELIEF[objective], work }, random)) {
    best.offer(seating.placeOf, energy.figures());
    yield share;
  }
}

type Figures = Pick<Loads, "hopBytes" | "maxLinkLoad">;

/** The best mapping so far. Of two with the same busiest link, that has the fewer hop-bytes. */
export class Best {
  hopBytes: number;
  private cost: number;
  private readonly startCost: number;

  constructor(
    public mapping: Mapping,
    figures: Figures,
    private readonly objective: Objective,
    private readonly allocation: Uint32Array,
  ) {
    this.cost = this.startCost = this.costOf(figures);
    this.hopBytes = figures.hopBytes;
  }

  mappingOf(places: Int32Array): Mapping {
    const nodeOf = new Uint32Array(places.length).map((_, rank) => this.allocation[places[rank]]);
    return { name: "optimised", nodeOf };
  }

  offer(places: Int32Array, figures: Figures): void {
    const cost = this.costOf(figures);
    const isLower = cost < this.cost * (1 - ROUNDING);
    const winsTie = cost <= this.cost && figures.hopBytes < this.hopBytes * (1 - ROUNDING);
    if (!isLower && !winsTie) return;
    this.mapping = this.mappingOf(places);
    this.cost = cost;
    this.hopBytes = figures.hopBytes;
  }

  progress(share: number): SearchProgress {
    const { mapping, cost, startCost } = this;
    return { share, cost, startCost, best: () => mapping };
  }

  private costOf({ hopBytes, maxLinkLoad }: Figures): number {
    return this.objective === "hop-bytes" ? hopBytes : maxLinkLoad;
  }
}
