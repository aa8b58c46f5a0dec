import type { Fit } from "./fit";
import { spreadOf } from "./robust";
import { stepAt } from "./steps";
import { SIDE } from "./thresholds";

const MOST_NODES_SAMPLED = 200;
const INDEPENDENT_ERROR = Math.sqrt(2 / SIDE);

/**
 * By metric: how many times larger than independent noise would give the differences of level are
 * at dates where no step was found. Real CPUs wander with their chassis and the season, and a step
 * counts for as much as it stands out from that.
 */
export function wanderOf({ nodes, metrics }: Fit): number[] {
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
    Math.max(spreadOf(Float64Array.from(list)) / INDEPENDENT_ERROR || 0, 1),
  );
}
