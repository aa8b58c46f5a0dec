import { anyText, checkOptions, rule, type Rules } from "../../core/options";
import type { Topology } from "../../network/topology/topology";
import { placeJob } from "../mapping/place";
import { allocationOf, JOB_OPTIONS } from "../traffic/job";
import { rankCount } from "../traffic/limits";
import { patternFor } from "../traffic/patterns";
import type { JobOptions, Mapping, Traffic } from "../traffic/traffic";
import { FIRST_PATTERN, Study } from "./study";

export interface WhatIfOptions extends JobOptions {
  /** The first trials, as mappings or their names. The first is the baseline. Default: "default". */
  readonly mappings?: readonly (Mapping | string)[];
  /** Default: the topology's name. */
  readonly title?: string;
}

const RULES: Rules = {
  mappings: rule(
    'a list of mappings or names, such as ["default"]',
    (list) => Array.isArray(list) && list.length > 0,
  ),
  title: anyText,
  ranksPerNode: rankCount,
};

/** A study with a trial for each given mapping. Without traffic, a halo fills the allocation. */
export function startStudy(
  topology: Topology,
  traffic: Traffic | undefined,
  options: WhatIfOptions,
): Study {
  checkOptions(options, RULES, JOB_OPTIONS);
  const { mappings = ["default"], ...jobOptions } = options;
  const first = traffic ?? fillingPattern(topology, jobOptions);
  const placed = mappings.map((mapping) => placeJob(topology, first, { ...jobOptions, mapping }));
  // A mapping may show that a measured job has further, silent ranks.
  const ranks = Math.max(...placed.map(({ job }) => job.traffic.ranks));
  const nodes = Array.isArray(options.nodes) ? options.nodes.map(String) : options.nodes;
  const { routes } = placed[0].job;
  const study = new Study({
    topology,
    ranks,
    nodes,
    routes,
    traffic: traffic && { ...traffic, ranks },
  });

  const pattern = traffic ? undefined : FIRST_PATTERN;
  for (const given of mappings) {
    const { job, mapping } = placeJob(topology, study.trafficOf({ pattern }), {
      ...jobOptions,
      mapping: given,
    });
    const conditions = { pattern, routing: job.routing, ranksPerNode: job.ranksPerNode };
    study.run(study.adopt(conditions, { ...mapping, name: nameOf(mapping) }));
  }
  return study;
}

function fillingPattern(topology: Topology, { nodes, ranksPerNode = 1 }: JobOptions): Traffic {
  const ranks = allocationOf(topology, nodes).length * ranksPerNode;
  return patternFor(FIRST_PATTERN, { topology, ranks });
}

function nameOf({ name }: Partial<Mapping>): string {
  return typeof name === "string" && name !== "" ? name : "yours";
}
