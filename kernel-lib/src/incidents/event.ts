import type { NodeFit } from "./fit";
import type { IncidentKind } from "./incident";

/** One node's part in an event, by its visits. */
export interface Part {
  readonly node: NodeFit;
  /** The visits that give the level before: from `from` up to `at`, not including it. */
  readonly from: number;
  /** The visits that show the event: from `at` up to `to`, not including it. */
  readonly at: number;
  readonly to: number;
  /** By channel, in units of its noise. */
  readonly sizes: readonly number[];
}

/** An incident, before it is put in the user's terms. */
export interface Event {
  readonly kind: IncidentKind;
  readonly parts: readonly Part[];
  readonly evidence: number;
  readonly wholeCluster: boolean;
}

/** How many nodes were measured both before and after the start of a run. */
export function nodesAcross(nodes: readonly NodeFit[], run: number): NodeFit[] {
  return nodes.filter(
    ({ visits }) => visits.run[0] < run && visits.run[visits.run.length - 1] >= run,
  );
}
