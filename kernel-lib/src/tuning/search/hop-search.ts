import { sum } from "d3-array";
import { anneal } from "./anneal";
import { HopEnergy } from "./hop-energy";
import type { Problem } from "./problem";
import { bisectionWork, mapAfresh, remapPatches } from "./remap";
import { Seating } from "./seating";
import { embed } from "./spectral-embedding";
import { between, ROUNDING, type Steps } from "./steps";

const EMBEDDINGS = 18;
/** Shares of the work. */
const BISECTING = 0.15;
const PATCHING = 0.3;
/** Patching hands in its result this often, for a search that is cut short. */
const PATCH_ROUNDS = 4;
/** An embedding passes over the matrix about this often, so a dense one gets fewer attempts. */
const PASSES_PER_EMBEDDING = 3000;

// Temperatures are in units of a rank's mean volume. A mapping melts at about 0.5; from 0.3 down,
// ranks still move but the whole keeps its shape.
const QUICK = { work: 0.02, hot: 0.2, cold: 0.04 };
const CONTEST = { work: 0.3, hot: 0.32, cold: 0.08 };
const WARM = { work: 0.25, hot: 0.33, cold: 0.06 };
const MOLTEN = { work: 0.38, hot: 0.55, cold: 0.06 };
const POLISH = { work: 0.05, hot: 0.08, cold: 0.002 };
/** The least annealing that shows what an embedding is worth. */
const CONTEST_WORK_PER_RANK = 16_000;

/** Keeps the places with the fewest hop-bytes, through stages that each start from the best yet. */
export class HopSearch {
  /** Replaced, never changed. */
  best: Int32Array;
  /** The hop-bytes that `best` saves over the start. */
  saved = 0;
  private readonly startTotal: number;
  private readonly volume: number;
  private readonly embeddings: { places: Int32Array; total: number }[] = [];

  constructor(
    private readonly problem: Problem,
    start: Int32Array,
  ) {
    this.best = start;
    this.startTotal = this.energyOf(start).total;
    this.volume = sum(problem.partners.weight) / 2;
  }

  /** The cheap stages come first, so that a search which is cut short has something to show. */
  *run(afterStage?: (best: Int32Array) => Steps): Steps {
    const stages: [end: number, steps: Steps][] = [
      [0.02, this.anneal(QUICK)],
      [0.14, this.embed()],
      [0.24, this.bisect()],
      [0.4, this.contest()],
      [0.54, this.anneal(WARM)],
      [0.75, this.anneal(MOLTEN)],
      [0.97, this.patch()],
      [1, this.anneal(POLISH)],
    ];
    let from = 0;
    for (const [end, steps] of stages) {
      const before = this.best;
      yield* between(from, end, steps);
      if (afterStage && this.best !== before) yield* between(end, end, afterStage(this.best));
      yield (from = end);
    }
  }

  /** True once no mapping can be better: with a rank a node, when every message takes one hop. */
  private isPerfect(): boolean {
    const least = this.problem.machine.capacity === 1 ? this.volume : 0;
    return this.startTotal - this.saved <= least + this.startTotal * ROUNDING;
  }

  private *embed(): Steps {
    const { job, partners, effort, work } = this.problem;
    const { grid } = job.topology;
    if (!grid) return;
    const affordable = work / (PASSES_PER_EMBEDDING * (partners.partner.length + partners.ranks));
    const attempts = Math.ceil(Math.min(EMBEDDINGS * effort, affordable));
    yield* this.gather(attempts, (attempt) => embed(this.problem, grid, attempt));
  }

  private *bisect(): Steps {
    const { problem } = this;
    if (this.volume === 0) return;
    const each = bisectionWork(problem, problem.partners.ranks / problem.machine.capacity);
    const attempts = Math.ceil((BISECTING * problem.work) / each);
    yield* this.gather(attempts, () => mapAfresh(problem));
  }

  private *gather(attempts: number, make: (attempt: number) => Steps<Int32Array>): Steps {
    for (let attempt = 0; attempt < attempts && !this.isPerfect(); attempt++) {
      const places = yield* between(attempt / attempts, (attempt + 1) / attempts, make(attempt));
      const energy = this.energyOf(places);
      this.embeddings.push({ places, total: energy.total });
      this.keep(energy);
    }
  }

  private *patch(): Steps {
    if (this.volume === 0) return;
    const work = (PATCHING * this.problem.work) / PATCH_ROUNDS;
    yield* this.gather(PATCH_ROUNDS, () => remapPatches(this.problem, this.best, work));
  }

  /** The embedding that looks best does not always anneal best, so several get the chance. */
  private *contest(): Steps {
    const { work, partners } = this.problem;
    const affordable = Math.ceil((CONTEST.work * work) / (CONTEST_WORK_PER_RANK * partners.ranks));
    const entrants = this.embeddings.sort((a, b) => a.total - b.total).slice(0, affordable);
    const share = 1 / entrants.length;
    for (const [index, { places }] of entrants.entries()) {
      const steps = this.anneal({ ...CONTEST, work: CONTEST.work * share }, places);
      yield* between(index * share, (index + 1) * share, steps);
    }
  }

  private *anneal({ work, hot, cold }: typeof QUICK, start?: Int32Array): Steps {
    if (this.isPerfect()) return;
    const { job, partners, random } = this.problem;
    const energy = this.energyOf(start ?? this.best);
    const unit = 2 * (this.volume / partners.ranks + job.traffic.toAll * (partners.ranks - 1));
    const schedule = { work: work * this.problem.work, hot: hot * unit, cold: cold * unit };
    for (const share of anneal(energy, schedule, random)) {
      this.keep(energy);
      yield share;
    }
  }

  private keep({ total, seating }: HopEnergy): void {
    if (this.startTotal - total <= this.saved + this.startTotal * ROUNDING) return;
    this.saved = this.startTotal - total;
    this.best = seating.placeOf.slice();
  }

  private energyOf(places: Int32Array): HopEnergy {
    const { job, machine, partners } = this.problem;
    return new HopEnergy(new Seating(machine, partners, places), job.traffic.toAll);
  }
}
