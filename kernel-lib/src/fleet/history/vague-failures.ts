import { greatest } from "d3-array";
import { reasonAt } from "./gather-failures";
import { textColumn, type Part } from "./part";
import type { PartCell } from "./part-words";

interface Named {
  readonly cluster: string;
  readonly node: string;
  readonly cells: readonly PartCell[];
}

/**
 * A run that dies early has not yet said its size or its precision. In a series of its own, no later
 * run could ever clear it. So it joins the series of its metric that agrees with all that it did say:
 * its node's, or else the most usual one in its cluster.
 *
 * `codes` has each row's index into `found`, and is changed. `codeOf` adds to `found`.
 */
export function placeVagueFailures<Found extends Named>(
  parts: readonly Part[],
  found: readonly Found[],
  codes: Uint32Array,
  codeOf: (one: Found) => number,
): void {
  if (parts.every(({ reasons }) => !reasons)) return;
  /** By metric and series, the number of rows that did not fail. */
  const worked = new Map<string, Map<number, number>>();
  const failed: { row: number; metric: string }[] = [];
  for (const part of parts.filter(({ roles }) => roles.metric !== undefined)) {
    const { table, roles, offset } = part;
    const metrics = textColumn(table, roles.metric, "");
    const counts = metrics.texts.map((metric) => worked.get(metric) ?? new Map<number, number>());
    metrics.texts.forEach((metric, at) => worked.set(metric, counts[at]));
    for (let row = 0; row < table.length; row++) {
      const [metric, code] = [metrics.codes[row], codes[offset + row]];
      if (reasonAt(part, row) === "") counts[metric].set(code, (counts[metric].get(code) ?? 0) + 1);
      else failed.push({ row: offset + row, metric: metrics.texts[metric] });
    }
  }

  const kindsByMetric = new Map<string, Kind<Found>[]>();
  for (const { row, metric } of failed) {
    const counts = worked.get(metric);
    if (!counts || counts.has(codes[row])) continue;
    const kinds = kindsByMetric.get(metric) ?? kindsOf(counts, found);
    kindsByMetric.set(metric, kinds);
    const { cluster, node, cells } = found[codes[row]];
    const agreeing = kinds.filter(
      ({ example }) =>
        example.cluster === cluster &&
        cells.every(([name, text]) => example.cells.some((it) => it[0] === name && it[1] === text)),
    );
    if (agreeing.some(({ example }) => example.cells.length === cells.length)) continue;
    const own = agreeing.filter(({ nodes }) => nodes.has(node));
    const kind = greatest(own.length > 0 ? own : agreeing, ({ rows }) => rows);
    if (kind) codes[row] = codeOf({ ...kind.example, node });
  }
}

/** The series of a cluster that differ only in their node. */
interface Kind<Found> {
  readonly example: Found;
  readonly nodes: Set<string>;
  rows: number;
}

function kindsOf<Found extends Named>(
  counts: ReadonlyMap<number, number>,
  found: readonly Found[],
): Kind<Found>[] {
  const kinds = new Map<string, Kind<Found>>();
  for (const [code, rows] of counts) {
    const example = found[code];
    const key = JSON.stringify([example.cluster, example.cells]);
    const kind = kinds.get(key) ?? { example, nodes: new Set<string>(), rows: 0 };
    kinds.set(key, kind);
    kind.nodes.add(example.node);
    kind.rows += rows;
  }
  return [...kinds.values()];
}
