import { nodesAcross, type Event, type Part } from "./event";
import type { Fit, NodeFit } from "./fit";
import { directionOf, groupMoves, isSameWay, type Move } from "./groups";
import type { Unrest } from "./noisier";
import { residualsOf } from "./steps";
import { DATE_SLACK, TRANSIENT_SIZE } from "./thresholds";

/** Runs of visits far from their node's running median, as a Hampel filter finds, grouped across nodes. */
export function findTransients(fit: Fit, unrest: ReadonlyMap<NodeFit, Unrest>): Event[] {
  const excursions = fit.nodes.flatMap((node) => excursionsOf(fit, node, unrest.get(node)));
  return groupMoves(excursions, 0).map((parts) => {
    const { length } = nodesAcross(fit.nodes, parts[0].latest);
    const largest = parts
      .flatMap(({ direction }) => direction)
      .reduce((most, size) => Math.max(most, Math.abs(size)), 0);
    return {
      kind: "transient",
      pattern: "level",
      parts,
      evidence: largest,
      wholeCluster: length > 1 && parts.length >= length,
    };
  });
}

function excursionsOf(
  { metrics, lanes }: Fit,
  node: NodeFit,
  unrest: Unrest | undefined,
): (Part & Move)[] {
  const { channels, steps, visits } = node;
  const sizes = channels.map(({ values, lane, noise }, channel) => {
    const unit =
      Math.max(noise, lanes[lane].noise) + (node.drifting[channel]?.lag ?? 0) / TRANSIENT_SIZE;
    const grown = Math.max(unit, unrest?.noise[channel] ?? 0);
    return residualsOf(values, node).map(
      (residual, visit) =>
        residual / (unrest && visit >= unrest.at - DATE_SLACK ? grown : unit) || 0,
    );
  });
  const directionAt = (visit: number): number[] =>
    directionOf(
      channels,
      sizes.map((z) => z[visit]),
      metrics.length,
    );
  // A level that rests on two measurements cannot say which of them is off.
  const isInPair = (visit: number): boolean =>
    steps.some(({ from, at, to }) =>
      visit < at ? visit >= from && at - from <= 2 : visit < to && to - at <= 2,
    );
  const isFar = (visit: number): boolean =>
    sizes.some((z) => Math.abs(z[visit]) >= TRANSIENT_SIZE) && !isInPair(visit);

  const found = [];
  for (let at = 0; at < visits.run.length; at++) {
    if (!isFar(at)) continue;
    let to = at + 1;
    // A job that is off in some other way is another excursion.
    while (to < visits.run.length && isFar(to) && isSameWay(directionAt(to - 1), directionAt(to)))
      to++;
    const peaks = sizes.map((z) =>
      z.subarray(at, to).reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a)),
    );
    const from = steps.findLast((step) => step.at < at)?.at ?? 0;
    const direction = directionOf(channels, peaks, metrics.length);
    found.push({
      node,
      from,
      at,
      to,
      sizes: peaks,
      direction,
      earliest: visits.run[at],
      latest: visits.run[at],
    });
    at = to - 1;
  }
  return found;
}
