import { inScope, type Change, type Outlier, type Series } from "./history";

/** Finds the entries of a log that apply to a series, in the log's order, without trying them all. */
export function entryFinder<Entry extends Change | Outlier>(
  entries: readonly Entry[],
): (series: Series) => Entry[] {
  const everywhere: number[] = [];
  const byNode = new Map<string, number[]>();
  entries.forEach(({ nodes }, position) => {
    if (nodes === "all") everywhere.push(position);
    else {
      for (const node of new Set(nodes)) {
        const positions = byNode.get(node);
        if (positions) positions.push(position);
        else byNode.set(node, [position]);
      }
    }
  });
  return ({ cluster, node }) =>
    [...everywhere, ...(byNode.get(node) ?? [])]
      .filter((position) => inScope(entries[position].clusters, cluster))
      .sort((a, b) => a - b)
      .map((position) => entries[position]);
}
