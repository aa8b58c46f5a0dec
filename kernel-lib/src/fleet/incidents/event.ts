import type { NodeFit } from "./fit";
import { directionOf, norm, type Move } from "./groups";
import type { IncidentKind, IncidentPattern } from "./incident";
import type { Step } from "./steps";
import { TRANSIENT_SIZE } from "./thresholds";

/** One node's part in an event, by its visits. */
export interface Part {
  readonly node: NodeFit;
  /** The visits that give the level before: from `from` up to `at`, not including it. */
  readonly from: number;
  /** The visits that show the event: from `at` up to `to`, not including it. */
  readonly at: number;
  readonly to: number;
  /** For a drift, the visit after the one at which it reached its new level. */
  readonly reached?: number;
  /** By channel, in units of its noise. */
  readonly sizes: readonly number[];
}

/** An incident, before it is put in the user's terms. */
export interface Event {
  readonly kind: IncidentKind;
  readonly pattern: IncidentPattern;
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

export type NodeStep = Part & Move & Step;

export function nodeStep(node: NodeFit, step: Step, metricCount: number): NodeStep {
  const { run, time } = node.visits;
  const direction = directionOf(node.channels, step.sizes, metricCount);
  const latest = run[step.at];
  return {
    ...step,
    node,
    earliest: Math.min(run[step.at - 1] + 1, latest),
    latest,
    direction,
    gap:
      norm(direction) >= TRANSIENT_SIZE
        ? { after: time[step.at - 1], by: time[step.at] }
        : undefined,
  };
}
