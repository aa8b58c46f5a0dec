import { bisectLeft, maxIndex, sum } from "d3-array";
import { median } from "../../core/stats/quantile";
import { robustSd } from "../account/noise";
import { nodesAcross, nodeStep, type Event, type NodeStep } from "./event";
import type { Fit, NodeFit } from "./fit";
import { groupMoves, norm } from "./groups";
import type { Unrest } from "./noisier";
import { sampled, take } from "./robust";
import { stepAt, type Step } from "./steps";
import {
  DATE_SLACK,
  INCIDENT_EVIDENCE,
  LEFT_OUT,
  LONGEST_TRANSIENT,
  SHIFT_SIZE,
  SIDE,
} from "./thresholds";

/** On the date of a fleet's step, a node's own must be this many times the spread among the nodes. */
const APART_FROM_FLEET = 4;
/** What a channel's squared evidence must pass to add to an incident's. */
const CHANCE = 4;

export function findShifts(fit: Fit, unrest: ReadonlyMap<NodeFit, Unrest>): Event[] {
  let steps = fit.nodes
    .flatMap((node) => node.steps.map((step) => nodeStep(node, step, fit.metrics.length)))
    .filter((step) => standsOut(step, unrest.get(step.node)));
  const events = fit.fleet.steps.map((step) => {
    const { event, absorbed } = fleetShift(fit, step, steps);
    steps = steps.filter((other) => !absorbed.has(other));
    return event;
  });
  const wander = wanderOf(fit);
  for (const parts of groupMoves(steps, DATE_SLACK)) {
    const evidence = evidenceOf(parts, wander);
    if (evidence >= INCIDENT_EVIDENCE) events.push(shiftOf(fit.nodes, parts, evidence));
  }
  return events;
}

/** The jumps by a large factor, which were taken out of the values before the search. */
export function findJumps({ nodes, metrics }: Fit): Event[] {
  const jumps = nodes.flatMap((node) => {
    const cuts = [...new Set(node.channels.flatMap(({ jumps }) => jumps.map(({ at }) => at)))].sort(
      (a, b) => a - b,
    );
    return cuts.map((at, index) => {
      const [from, to] = [cuts[index - 1] ?? 0, cuts[index + 1] ?? node.visits.run.length];
      const sizes = node.channels.map(({ jumps, searched, noise }) => {
        const factor = jumps.find((jump) => jump.at === at)?.factor ?? 1;
        return factor === 1 ? 0 : (Math.log(factor) * searched[at]) / noise;
      });
      return nodeStep(node, { at, from, to, sizes, error: 1 }, metrics.length);
    });
  });
  return groupMoves(jumps, DATE_SLACK).map((parts) => ({
    ...shiftOf(nodes, parts, Math.sqrt(sum(parts, ({ sizes }) => norm(sizes) ** 2))),
    pattern: "unit",
  }));
}

function shiftOf(nodes: readonly NodeFit[], parts: readonly NodeStep[], evidence: number): Event {
  const { length } = nodesAcross(nodes, parts[0].latest);
  const wholeCluster = length > 1 && parts.length >= length;
  return { kind: "shift", pattern: "level", parts, evidence, wholeCluster };
}

/** Whether a step is large even against the noise that its node has come to have. */
function standsOut({ node, at, sizes }: NodeStep, unrest: Unrest | undefined): boolean {
  if (!unrest || at < unrest.at - DATE_SLACK) return true;
  return node.channels.some(
    ({ noise }, channel) => Math.abs(sizes[channel]) * noise >= SHIFT_SIZE * unrest.noise[channel],
  );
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
  const change = step.sizes.map((size, lane) => size * fit.fleet.channels[lane].noise);
  const fleetSizes = ({ channels }: NodeFit): number[] =>
    channels.map(({ lane, noise }) => change[lane] / noise);
  const own = nodesAcross(fit.nodes, step.at).map((node) => {
    const [from, at, to] = [step.from, step.at, step.to].map((run) =>
      bisectLeft(node.visits.run, run),
    );
    return nodeStep(
      node,
      stepAt(node.channels, at, Math.min(from, at - 1), Math.max(to, at + 1)),
      fit.metrics.length,
    );
  });
  const spreads = fit.metrics.map((_, metric) =>
    robustSd(Float64Array.from(own, ({ direction }) => direction[metric])),
  );

  const absorbed = new Set<NodeStep>();
  const leftOut = new Set<NodeFit>();
  for (const other of steps) {
    if (step.at < other.earliest - DATE_SLACK || step.at > other.latest + DATE_SLACK) {
      if (isMisdated(other, step)) absorbed.add(other);
      continue;
    }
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
  return {
    event: { kind: "shift", pattern: "level", parts, evidence, wholeCluster: leftOut.size === 0 },
    absorbed,
  };
}

/**
 * Whether a node's step only shows beyond a nearby step of the fleet. It is then the node's answer
 * to that one, drawn to another date by some bad runs.
 */
function isMisdated(step: NodeStep, ofFleet: Step): boolean {
  const { node, from, at, to } = step;
  const cut = bisectLeft(node.visits.run, ofFleet.at);
  if (cut === at || cut <= from || cut >= to || Math.abs(cut - at) > LONGEST_TRANSIENT)
    return false;
  if (cut > at && shareAtOldLevel(step, cut) >= COMES_AND_GOES) return true;
  const { sizes } = stepAt(node.channels, at, cut < at ? cut : from, cut < at ? to : cut);
  return node.channels.every(
    ({ noise, leastShift }, channel) => Math.abs(sizes[channel]) * noise < leastShift,
  );
}

/** A step has not lasted if this share of the visits after it are back at the old level. */
const COMES_AND_GOES = 0.4;

/** Of the visits from a step up to `end`, in the channel that it moves most. */
function shareAtOldLevel({ node, from, at, sizes }: NodeStep, end: number): number {
  const channel = maxIndex(sizes, Math.abs);
  const { values, noise } = node.channels[channel];
  const before = median(take(values, at - 1, from - 1, SIDE));
  const after = take(values, at, end, SIDE);
  return (
    after.filter((value) => (value - before) / noise / sizes[channel] < 0.5).length / after.length
  );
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
  for (const { channels, steps, visits } of sampled(nodes, MOST_NODES_SAMPLED)) {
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
