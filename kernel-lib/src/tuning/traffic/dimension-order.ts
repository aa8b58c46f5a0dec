import { between, type Steps } from "../../core/steps";
import { stridesOf } from "../../network/topology/grid";
import type { Grid, Links } from "../../network/topology/topology";
import { byRows, type Demand } from "./demand";

/** One axis of a grid, with what each node sends up it (at 2·node) and down it (2·node + 1). */
interface Axis {
  readonly size: number;
  readonly stride: number;
  readonly wraps: boolean;
  readonly sent: Float64Array;
}

/**
 * Link loads under dimension-order routing: a message finishes each axis in turn. It goes the
 * shorter way round, and towards + where the two are equal.
 */
export function* dimensionOrderLoads(
  { sizes, wraps }: Grid,
  links: Links,
  order: readonly number[],
  demand: Demand,
): Steps<Float64Array> {
  const axes = stridesOf(sizes).map((stride, axis): Axis => {
    return { size: sizes[axis], stride, wraps, sent: new Float64Array(2 * demand.ranksOn.length) };
  });
  const ordered = order.map((axis) => axes[axis]);
  const at = demand.source.slice();
  for (const [turn, axis] of ordered.entries()) {
    const rows = byRows(demand, (first, end) => sendRows(axis, at, demand, first, end));
    yield* between(turn / order.length, (turn + 1) / order.length, rows);
    if (demand.toAll === 0) continue;
    const senders = ordered.slice(0, turn).reduce(sumAlong, demand.ranksOn);
    const receivers = ordered.slice(turn + 1).reduce(sumAlong, demand.ranksOn);
    sendToAll(axis, senders, receivers, demand.toAll);
  }
  return new Float64Array(links.length).map((_, link) => {
    const port = links.port[link];
    return axes[port >> 1].sent[2 * links.from[link] + (port & 1)];
  });
}

/** Moves each row from the node it is `at` until it is level with its target on this axis. */
function sendRows(
  axis: Axis,
  at: Uint32Array,
  { target, volume }: Demand,
  first: number,
  end: number,
): void {
  const { size, stride, wraps, sent } = axis;
  for (let row = first; row < end; row++) {
    let here = positionOn(axis, at[row]);
    const there = positionOn(axis, target[row]);
    const lineStart = at[row] - here * stride;
    const isDown = wraps ? 2 * ((there - here + size) % size) > size : there < here;
    const [side, step] = isDown ? [1, size - 1] : [0, 1];
    for (; here !== there; here = (here + step) % size) {
      sent[2 * (lineStart + here * stride) + side] += volume[row];
    }
    at[row] = lineStart + there * stride;
  }
}

/**
 * All-to-all with no row per pair. A message that enters this axis at one node and leaves it at
 * another came from anywhere along the earlier axes, and is bound for anywhere along the later
 * ones. So the two nodes exchange the product of those two counts of ranks.
 */
function sendToAll(axis: Axis, senders: Float64Array, receivers: Float64Array, each: number): void {
  const { size, stride, wraps, sent } = axis;
  for (let node = 0; node < senders.length; node++) {
    if (senders[node] === 0) continue;
    const here = positionOn(axis, node);
    const nodeAfter = (steps: number): number =>
      node + (((here + steps + size) % size) - here) * stride;
    const reaches = wraps ? [size >> 1, (size - 1) >> 1] : [size - 1 - here, here];
    for (const [side, reach] of reaches.entries()) {
      const direction = side === 0 ? 1 : -1;
      let beyond = 0;
      for (let steps = reach; steps > 0; steps--) {
        beyond += receivers[nodeAfter(direction * steps)];
        sent[2 * nodeAfter(direction * (steps - 1)) + side] += each * senders[node] * beyond;
      }
    }
  }
}

/** Gives each node the sum over its line along the axis. */
function sumAlong(values: Float64Array, axis: Axis): Float64Array {
  const lineStart = (node: number): number => node - positionOn(axis, node) * axis.stride;
  const sums = new Float64Array(values.length);
  values.forEach((value, node) => (sums[lineStart(node)] += value));
  return sums.map((_, node) => sums[lineStart(node)]);
}

function positionOn({ size, stride }: Axis, node: number): number {
  return Math.floor(node / stride) % size;
}
