import { bisectLeft } from "d3-array";
import { robustSd } from "../account/noise";
import { nodesAcross, type Event, type Part } from "./event";
import type { Fit, NodeFit } from "./fit";
import { directionOf, groupMoves, norm, type Move } from "./groups";
import { stepAt, type Step } from "./steps";
import { DATE_SLACK, INCIDENT_EVIDENCE, SHIFT_SIZE, SIDE } from "./thresholds";

type NodeStep = Part & Move & Step;

/** On the date of a fleet's step, a node's own must be this many times the spread among the nodes. */
const APART_FROM_FLEET = 4;
/** A node that moved by less than this share of the fleet's step stayed out of it. */
const LEFT_OUT = 1 / 3;
/** What a channel's squared evidence must pass to add to an incident's. */
const CHANCE = 4;

export function findShifts(fit: Fit): Event[] {
  let steps = fit.nodes.flatMap((node) => node.steps.map((step) => nodeStep(fit, node, step)));
  const events = fit.fleetSteps.map((step) => {
    const { event, absorbed } = fleetShift(fit, step, steps);
    steps = steps.filter((other) => !absorbed.has(other));
    return event;
  });
  const wander = wanderOf(fit);
  for (const parts of groupMoves(steps, DATE_SLACK)) {
    const evidence = evidenceOf(parts, wander);
    if (evidence < INCIDENT_EVIDENCE) continue;
    const { length } = nodesAcross(fit.nodes, parts[0].latest);
    events.push({
      kind: "shift",
      parts,
      evidence,
      wholeCluster: length > 1 && parts.length >= length,
    });
  }
  return events;
}

function nodeStep({ metrics }: Fit, node: NodeFit, step: Step): NodeStep {
  const { run } = node.visits;
  const latest = run[step.at];
  const direction = directionOf(node.channels, step.sizes, metrics.length);
  return { ...step, node, earliest: Math.min(run[step.at - 1] + 1, latest), latest, direction };
}

function evidenceOf(steps: readonly NodeStep[], wander: readonly number[]): number {
  let squares = 0;
  for (const { node, sizes, error } of steps) {
    node.channels.forEach(({ metric }, channel) => {
      squares += Math.max((sizes[channel] / (error * wander[metric])) ** 2 - CHANCE, 0);
    });
  }
  return Math.sqrt(squares);
}

/**
 * No two CPUs answer an upgrade alike, so a step of the fleet leaves small steps in many nodes. It
 * takes those in. A node that did something else on that date keeps its own step.
 */
function fleetShift(
  fit: Fit,
  step: Step,
  steps: readonly NodeStep[],
): { event: Event; absorbed: Set<NodeStep> } {
  const change = step.sizes.map((size, metric) => size * fit.fleet[metric].noise);
  const fleetSizes = ({ channels }: NodeFit): number[] =>
    channels.map(({ metric, noise }) => change[metric] / noise);
  const own = nodesAcross(fit.nodes, step.at).map((node) => {
    const [from, at, to] = [step.from, step.at, step.to].map((run) =>
      bisectLeft(node.visits.run, run),
    );
    return nodeStep(
      fit,
      node,
      stepAt(node.channels, at, Math.min(from, at - 1), Math.max(to, at + 1)),
    );
  });
  const spreads = fit.metrics.map((_, metric) =>
    robustSd(Float64Array.from(own, ({ direction }) => direction[metric])),
  );

  const absorbed = new Set<NodeStep>();
  const leftOut = new Set<NodeFit>();
  for (const other of steps) {
    if (step.at < other.earliest - DATE_SLACK || step.at > other.latest + DATE_SLACK) continue;
    const shared = fleetSizes(other.node);
    const total = other.sizes.map((size, channel) => size + shared[channel]);
    if (norm(total) < Math.max(LEFT_OUT * norm(shared), 1)) leftOut.add(other.node);
    const isApart = other.node.channels.some(({ metric }, channel) => {
      const least = Math.max(
        APART_FROM_FLEET * spreads[metric],
        Math.abs(shared[channel]) / 2,
        SHIFT_SIZE,
      );
      return Math.abs(other.sizes[channel]) >= least;
    });
    if (!isApart || leftOut.has(other.node)) absorbed.add(other);
  }
  const parts = own
    .filter(({ node }) => !leftOut.has(node))
    .map((part) => ({ ...part, sizes: fleetSizes(part.node) }));
  const evidence = norm(step.sizes) / step.error;
  return { event: { kind: "shift", parts, evidence, wholeCluster: leftOut.size === 0 }, absorbed };
}

const MOST_NODES_SAMPLED = 200;
const INDEPENDENT_ERROR = Math.sqrt(2 / SIDE);

/**
 * By metric: how many times larger than independent noise would give the differences of level are
 * at dates where no step was found. Real CPUs wander with their chassis and the season, and a step
 * counts for as much as it stands out from that.
 */
function wanderOf({ nodes, metrics }: Fit): number[] {
  const sizes = metrics.map((): number[] => []);
  const stride = Math.ceil(nodes.length / MOST_NODES_SAMPLED);
  for (const { channels, steps, visits } of nodes.filter((_, index) => index % stride === 0)) {
    for (let at = SIDE; at + SIDE <= visits.time.length; at += SIDE / 2) {
      if (steps.some((step) => Math.abs(step.at - at) < SIDE)) continue;
      stepAt(channels, at, at - SIDE, at + SIDE).sizes.forEach((size, channel) => {
        if (size !== 0) sizes[channels[channel].metric].push(size);
      });
    }
  }
  return sizes.map((list) =>
    Math.max(robustSd(Float64Array.from(list)) / INDEPENDENT_ERROR || 0, 1),
  );
}
