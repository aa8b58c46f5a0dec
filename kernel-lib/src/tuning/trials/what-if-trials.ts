import type { Mapping } from "../traffic/traffic";
import { trafficName, type Study } from "./study";

/** One line of a what-if panel's table. Its figures are a model of link load. */
export interface WhatIfTrial {
  /** Its number in the table, from 1. */
  readonly number: number;
  /** The number of the first trial with the same traffic. */
  readonly baseline: number;
  /** The traffic's name. */
  readonly traffic: string;
  readonly mapping: Mapping;
  readonly routing: string;
  readonly ranksPerNode: number;
  readonly maxLinkLoad: number;
  readonly meanHops: number;
  readonly hopBytes: number;
  readonly unit: string;
  readonly synthetic: boolean;
}

export function whatIfTrials(study: Study): WhatIfTrial[] {
  return study.trials.map((trial, index) => {
    const { mapping, routing, ranksPerNode, maxLinkLoad, meanHops, hopBytes } = trial;
    const traffic = study.trafficOf(trial);
    return {
      number: index + 1,
      baseline: study.baselineOf(index) + 1,
      traffic: trafficName(traffic),
      mapping: { name: mapping.name, nodeOf: mapping.nodeOf.slice() },
      routing,
      ranksPerNode,
      maxLinkLoad,
      meanHops,
      hopBytes,
      unit: traffic.unit,
      synthetic: traffic.synthetic,
    };
  });
}
