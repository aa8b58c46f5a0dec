import { checkArgument } from "../../core/arguments";
import { rejectUnknownOptions } from "../../core/options";
import { aTopology, type Topology } from "../../network/topology/topology";
import { JOB_OPTIONS, resolveJob } from "../traffic/job";
import { loadsOf } from "../traffic/loads";
import type { Job, JobOptions, Loads, Mapping, Traffic } from "../traffic/traffic";
import { checkMapping, machinesOfRanks, slotsOf } from "./check";
import { namedMapping } from "./named";

export interface MappingOptions extends JobOptions {
  /** For the mapping "random". Default: 1. */
  readonly seed?: number;
}

export interface LoadOptions extends MappingOptions {
  /** A mapping, or the name of one. Default: "default". */
  readonly mapping?: Mapping | string;
}

export interface PlacedJob {
  readonly job: Job;
  readonly mapping: Mapping;
}

/** A job and its checked mapping. A mapping that is given sets the default ranks per node. */
export function placeJob(
  topology: Topology,
  traffic: Traffic,
  options: LoadOptions = {},
): PlacedJob {
  const { mapping: given = "default", seed } = options;
  const plain = resolveJob(topology, traffic, options);
  if (typeof given === "string") return { job: plain, mapping: namedMapping(plain, given, seed) };
  const slots = slotsOf(machinesOfRanks(topology, given));
  // A measured matrix does not show that its last ranks exist if they were silent.
  const ranks = traffic.synthetic ? traffic.ranks : Math.max(traffic.ranks, slots.length);
  const job = {
    ...plain,
    traffic: { ...traffic, ranks },
    ranksPerNode: options.ranksPerNode ?? slots.reduce((most, slot) => Math.max(most, slot)) + 1,
  };
  return { job, mapping: checkMapping(job, given) };
}

/** Places ranks by a named rule, such as "zyx", "blocks", "hilbert" or "random". */
export function mapping(
  topology: Topology,
  traffic: Traffic,
  name: string,
  options: MappingOptions = {},
): Mapping {
  checkArgument("mapping", topology, aTopology);
  rejectUnknownOptions(options, [...JOB_OPTIONS, "seed"]);
  return placeJob(topology, traffic, { ...options, mapping: name }).mapping;
}

/** What each link carries: a model of link load, not a prediction of run time. */
export function linkLoads(topology: Topology, traffic: Traffic, options: LoadOptions = {}): Loads {
  checkArgument("linkLoads", topology, aTopology);
  rejectUnknownOptions(options, [...JOB_OPTIONS, "seed", "mapping"]);
  const placed = placeJob(topology, traffic, options);
  return loadsOf(placed.job, placed.mapping);
}
