import { bisectLeft, group, groups, maxIndex } from "d3-array";
import { median } from "../../core/stats/quantile";
import { nodesAcross, nodeStep } from "./event";
import type { NodeFit } from "./fit";
import { groupMoves } from "./groups";
import { sampled } from "./robust";
import { stepAt, type Step } from "./steps";
import { DATE_SLACK } from "./thresholds";
import type { NodeVisits } from "./timetable";

/** A median holds while under half of its values move. Near half, it is already pulled aside. */
const SWAYING_SHARE = 0.35;
/** Nodes answer one change unequally. Those outside a wave moved by under this share of it. */
const STAYED = 0.2;
const MOST_NODES_SAMPLED = 50;

/**
 * The steps of each node that belong to a wave of a rolling change: one that other nodes did not
 * take then. The fleet's median would step once, when half had moved, and put every other wave on
 * the wrong date. `fitApart` fits a node with nothing subtracted.
 */
export function wavesOf(
  nodes: readonly number[],
  fitApart: (node: number) => NodeFit,
  metricCount: number,
): Map<NodeVisits, Step[]> {
  // Most histories have no wave, and a sample of the nodes tells so.
  const sample = sampled(nodes, 2 * MOST_NODES_SAMPLED);
  const found = wavesAmong(sample.map(fitApart), metricCount);
  return found.size === 0 || sample.length === nodes.length
    ? found
    : wavesAmong(nodes.map(fitApart), metricCount);
}

function wavesAmong(nodes: readonly NodeFit[], metricCount: number): Map<NodeVisits, Step[]> {
  const steps = nodes.flatMap((node) =>
    node.steps.map((step) => nodeStep(node, step, metricCount)),
  );
  const partial = groupMoves(steps, DATE_SLACK).filter((wave) => {
    const [{ latest, node: leader, sizes }] = wave;
    const largest = maxIndex(sizes, Math.abs);
    const { lane, noise } = leader.channels[largest];
    const moved = new Set(wave.map(({ node }) => node));
    const others = nodesAcross(nodes, latest).filter((node) => !moved.has(node));
    const changeIn = (node: NodeFit, at: number): number => {
      const channel = node.channels.find((one) => one.lane === lane);
      const from = node.steps.findLast((step) => step.at < at)?.at ?? 0;
      const to = node.steps.find((step) => step.at > at)?.at ?? node.visits.run.length;
      return channel ? stepAt([channel], at, from, to).sizes[0] * channel.noise : NaN;
    };
    const stayed = sampled(others, MOST_NODES_SAMPLED).map((node) =>
      changeIn(node, bisectLeft(node.visits.run, latest)),
    );
    const taken = median(
      sampled(wave, MOST_NODES_SAMPLED).map(({ node, at }) => changeIn(node, at)),
    );
    return median(stayed) / (taken || sizes[largest] * noise) < STAYED;
  });

  const swaying = groups(partial.flat(), ({ direction }) => {
    const metric = maxIndex(direction, Math.abs);
    return Math.sign(direction[metric]) * (metric + 1);
  }).filter(
    ([, alike]) => new Set(alike.map(({ node }) => node)).size > SWAYING_SHARE * nodes.length,
  );
  const inOrder = swaying.flatMap(([, alike]) => alike).sort((a, b) => a.at - b.at);
  return group(inOrder, ({ node }) => node.visits);
}
