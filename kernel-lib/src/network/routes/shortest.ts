import { linksOf } from "../topology/find";
import type { Topology } from "../topology/topology";
import { relaysOf } from "./attachments";

/**
 * One shortest path that starts on one of the links `firsts` and ends on one of `lasts`. Each node
 * takes its first port that leads nearer, which on a torus or mesh is dimension-order routing.
 */
export function shortestPath(
  topology: Topology,
  firsts: readonly number[],
  lasts: readonly number[],
): number[] | undefined {
  const { links } = topology;
  const relays = relaysOf(topology);

  // How many links a path has that starts on each link, found breadth first from the end.
  const lengths = new Float64Array(links.length).fill(Infinity);
  const reached = new Set<number>();
  const queue = [...lasts];
  for (const link of lasts) lengths[link] = 1;
  for (const link of queue) {
    const node = links.from[link];
    if (reached.has(node) || !relays[node]) continue;
    reached.add(node);
    for (const before of linksOf(topology, node).map((out) => links.reverse[out])) {
      if (lengths[before] < Infinity) continue;
      lengths[before] = lengths[link] + 1;
      queue.push(before);
    }
  }

  const best = (choices: readonly number[]): number =>
    choices.reduce((a, b) => (lengths[b] < lengths[a] ? b : a));
  let link = best(firsts);
  if (lengths[link] === Infinity) return undefined;
  const path = [link];
  while (lengths[link] > 1) path.push((link = best(linksOf(topology, links.to[link]))));
  return path;
}
