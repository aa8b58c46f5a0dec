import { groups } from "d3-array";
import type { TopologyBuilder } from "../builder";

/** A switch, and the first and last of the blocks under it. */
interface Span {
  readonly node: number;
  readonly position: number;
  readonly first: string;
  readonly last: string;
}

/**
 * The least of Slurm's block sizes is that of one block, and each larger one gathers so many blocks
 * in a row. A job may be larger still, so one more switch joins whatever is left apart.
 *
 * `blocks` has each block's switch, or nothing for an empty block, which only keeps a place.
 */
export function joinBlocks(
  builder: TopologyBuilder,
  blocks: readonly (number | undefined)[],
  sizes: readonly number[],
): void {
  if (sizes.length === 0) return;
  const [base, ...larger] = sizes.toSorted((a, b) => a - b);
  const join = (parts: Span[]): Span => {
    if (parts.length === 1) return parts[0];
    const span = { ...parts[0], last: parts[parts.length - 1].last };
    const node = builder.addNode({ id: `${span.first} to ${span.last}`, kind: "switch" });
    for (const part of parts) builder.addCable(part.node, node);
    return { ...span, node };
  };
  let spans = blocks.flatMap((node, position): Span[] => {
    if (node === undefined) return [];
    const { name } = builder.nodeAt(node);
    return [{ node, position, first: name, last: name }];
  });
  for (const size of [...larger, Infinity]) {
    const gathered = groups(spans, ({ position }) => Math.floor((position * base) / size));
    spans = gathered.map(([, parts]) => join(parts));
  }
}
