import type { Series } from "../fleet/history/history";
import { nodeFinder } from "../network/topology/find";
import type { Topology } from "../network/topology/topology";

export type MeasuredNode = Pick<Series, "cluster" | "node">;

export const keyOf = ({ cluster, node }: MeasuredNode): string => `${cluster}\n${node}`;

/**
 * The indices of each measured node, by `keyOf`. Node `13` of cluster `dahu` is `dahu-13`, `dahu13`
 * or, if no other cluster has one, `13`.
 */
export function findMeasured(
  topology: Pick<Topology, "nodes">,
  series: readonly MeasuredNode[],
): Map<string, readonly number[]> {
  const find = nodeFinder(topology);
  const measured = [...new Map(series.map((one) => [keyOf(one), one])).values()];
  const uses = new Map<string, number>();
  for (const { node } of measured) uses.set(node, (uses.get(node) ?? 0) + 1);

  const qualified = measured.map(({ cluster, node }) => [
    ...find(`${cluster}-${node}`),
    ...find(cluster + node),
  ]);
  // Where the topology names a cluster's nodes in full, a bare number is something else's id.
  const spelledOut = new Set(
    measured.filter((_, i) => qualified[i].length > 0).map((one) => one.cluster),
  );
  const matches = measured.map(({ cluster, node }, index) =>
    spelledOut.has(cluster) || uses.get(node) !== 1 ? qualified[index] : find(node),
  );
  return new Map(measured.map((one, index) => [keyOf(one), matches[index]]));
}
