import { atOnce, between, type Steps } from "../../core/steps";
import type { Topology } from "../../network/topology/topology";
import { checkMapping } from "../mapping/check";
import { mappingNames, namedMapping } from "../mapping/named";
import { resolveJob } from "../traffic/job";
import { loadSteps } from "../traffic/loads";
import { patternFor, type PatternName } from "../traffic/patterns";
import type { Job, JobOptions, Loads, Mapping, Traffic } from "../traffic/traffic";

export const FIRST_PATTERN: PatternName = "halo";
const LOADS_KEPT = 6;

/** What stays the same from one what-if trial to the next. */
export interface StudyPlan {
  readonly topology: Topology;
  readonly ranks: number;
  /** The user's own traffic. */
  readonly traffic?: Traffic;
  readonly nodes?: JobOptions["nodes"];
  readonly routes?: JobOptions["routes"];
}

/** What a trial may change, besides its mapping. */
export interface Conditions {
  /** Absent for the user's own traffic. */
  readonly pattern?: PatternName;
  readonly routing: string;
  readonly ranksPerNode: number;
}

export interface Setup extends Conditions {
  readonly mapping: Mapping;
  /** True if the mapping follows from its name, and so is made anew for other conditions. */
  readonly isNamed: boolean;
}

export interface StudyTrial extends Setup, Pick<Loads, "maxLinkLoad" | "meanHops" | "hopBytes"> {}

/** The what-if trials of one job. The page and the kernel each keep one. */
export class Study {
  readonly trials: StudyTrial[];
  private readonly patterns = new Map<PatternName, Traffic>();
  /** Of the few trials that were last looked at: all of them would fill the memory. */
  private readonly loads = new Map<number, Loads>();

  constructor(
    readonly plan: StudyPlan,
    trials: readonly StudyTrial[] = [],
  ) {
    this.trials = [...trials];
  }

  trafficOf({ pattern }: Pick<Conditions, "pattern">): Traffic {
    if (pattern === undefined && this.plan.traffic) return this.plan.traffic;
    const name = pattern ?? FIRST_PATTERN;
    const traffic = this.patterns.get(name) ?? patternFor(name, this.plan);
    this.patterns.set(name, traffic);
    return traffic;
  }

  jobOf({ pattern, routing, ranksPerNode }: Conditions): Job {
    const { topology, nodes, routes } = this.plan;
    return resolveJob(topology, this.trafficOf({ pattern }), {
      nodes,
      routes,
      routing,
      ranksPerNode,
    });
  }

  /** The index of the trial with this setup, which is computed and added if it is new. */
  run(setup: Setup): number {
    return atOnce(this.runSteps(setup));
  }

  /** `run` with pauses. */
  *runSteps(setup: Setup): Steps<number> {
    if (this.indexOf(setup) >= 0) return this.indexOf(setup);
    const loads = yield* this.compute(setup);
    const { maxLinkLoad, meanHops, hopBytes } = loads;
    const index = this.add({ ...setup, maxLinkLoad, meanHops, hopBytes });
    this.remember(index, loads);
    return index;
  }

  /** The index of a trial that was computed elsewhere, which is added if it is new. */
  add(trial: StudyTrial): number {
    const known = this.indexOf(trial);
    return known >= 0 ? known : this.trials.push(trial) - 1;
  }

  indexOf(setup: Setup): number {
    return this.trials.findIndex((trial) => isSameSetup(trial, setup));
  }

  loadsAt(index: number): Loads {
    return atOnce(this.recall(index));
  }

  /** Does the work of `loadsAt` for a few trials beforehand, with pauses. */
  *prepare(indices: readonly number[]): Steps {
    for (const [done, index] of indices.entries()) {
      yield* between(done / indices.length, (done + 1) / indices.length, this.recall(index));
    }
  }

  /** The first trial with the same traffic, as no other traffic is a fair measure. */
  baselineOf(index: number): number {
    return this.trials.findIndex(({ pattern }) => pattern === this.trials[index].pattern);
  }

  /** The named mappings, then the given and optimised ones that fit these conditions. */
  mappingNames(conditions: Conditions): string[] {
    const kept = this.keptMappings(conditions).map(({ name }) => name);
    return [...new Set([...mappingNames(this.jobOf(conditions)), ...kept])];
  }

  setupOf({ pattern, routing, ranksPerNode }: Conditions, name: string): Setup {
    const conditions = { pattern, routing, ranksPerNode };
    const kept = this.keptMappings(conditions).find((mapping) => mapping.name === name);
    const mapping = kept ?? namedMapping(this.jobOf(conditions), name);
    return { ...conditions, mapping, isNamed: !kept };
  }

  /** The setup for a mapping from elsewhere. Its name gets a number if another mapping has it. */
  adopt({ pattern, routing, ranksPerNode }: Conditions, mapping: Mapping): Setup {
    const conditions = { pattern, routing, ranksPerNode };
    const offered = this.mappingNames(conditions);
    const namesake = offered.includes(mapping.name) && this.setupOf(conditions, mapping.name);
    if (namesake && isSamePlacing(namesake.mapping, mapping)) return namesake;
    const taken = [...offered, ...this.trials.map((trial) => trial.mapping.name)];
    let { name } = mapping;
    for (let count = 2; taken.includes(name); count++) name = `${mapping.name} (${count})`;
    return { ...conditions, mapping: { ...mapping, name }, isNamed: false };
  }

  /** A kept mapping cannot be packed more tightly, so it fits only the number it was made for. */
  private keptMappings({ ranksPerNode }: Conditions): Mapping[] {
    return this.trials
      .filter((trial) => !trial.isNamed && trial.ranksPerNode === ranksPerNode)
      .map(({ mapping }) => mapping);
  }

  private *recall(index: number): Steps<Loads> {
    return this.remember(index, this.loads.get(index) ?? (yield* this.compute(this.trials[index])));
  }

  private compute(setup: Setup): Steps<Loads> {
    const job = this.jobOf(setup);
    return loadSteps(job, checkMapping(job, setup.mapping));
  }

  private remember(index: number, loads: Loads): Loads {
    this.loads.delete(index);
    this.loads.set(index, loads);
    for (const old of [...this.loads.keys()].slice(0, -LOADS_KEPT)) this.loads.delete(old);
    return loads;
  }
}

function isSameSetup(a: Setup, b: Setup): boolean {
  return (
    a.pattern === b.pattern &&
    a.routing === b.routing &&
    a.ranksPerNode === b.ranksPerNode &&
    a.mapping.name === b.mapping.name &&
    isSamePlacing(a.mapping, b.mapping)
  );
}

export function isSamePlacing({ nodeOf: a }: Mapping, { nodeOf: b }: Mapping): boolean {
  return a.length === b.length && a.every((node, rank) => node === b[rank]);
}

/** `halo 32×16` */
export function trafficName({ name, grid }: Traffic): string {
  return grid ? `${name} ${grid.join("×")}` : name;
}
