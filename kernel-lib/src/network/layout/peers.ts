import type { Links } from "../topology/topology";
import { encircle, largest, shelve, type Box, type Shelves, type Shelving } from "./boxes";
import { layersFrom, neighboursOf } from "./graph";

/** A box, and those of its nodes whose cables may leave it. */
export interface Part {
  readonly box: Box;
  readonly nodes: readonly number[];
}

/** Larger circles leave their members too small to see. */
const MOST_IN_CIRCLE = 48;

/** Parts of equal rank: in rows, with those that are cabled to each other kept together. */
export function arrangePeers(parts: readonly Part[], links: Links, shelving: Shelving): Shelves {
  const partOf = new Map<number, number>();
  parts.forEach(({ nodes }, part) => nodes.forEach((node) => partOf.set(node, part)));
  const peers = parts.map(({ nodes }, part) => {
    const found = new Set<number>();
    for (const node of nodes) {
      for (const neighbour of neighboursOf(links, node)) found.add(partOf.get(neighbour) ?? part);
    }
    found.delete(part);
    return [...found];
  });

  const seen = new Set<number>();
  const boxesOf = (indices: readonly number[]): Box[] => indices.map((part) => parts[part].box);
  const clusters = parts.flatMap(({ box }, part): Box[] => {
    if (peers[part].length === 0) return [box];
    if (seen.has(part)) return [];
    const members = layersFrom([part], (one) => peers[one], seen).flat();
    const isChain = members.every((one) => peers[one].length <= 2);
    if (isChain || members.length <= MOST_IN_CIRCLE) {
      const boxes = boxesOf(isChain ? walk(members, peers) : members.sort((a, b) => a - b));
      const fits = boxes.length <= MOST_IN_CIRCLE;
      return [fits ? encircle(boxes, shelving.gap) : snake(boxes, shelving.gap + 0.5)];
    }
    // From the far end, a mesh or a tree unfolds into layers that only touch their neighbours.
    const layers = layersFrom(members.slice(-1), (one) => peers[one]);
    if (layers.length <= 3) return [shelve(boxesOf(members.sort((a, b) => a - b)), shelving)];
    const columns = layers.map((layer) => shelve(boxesOf(layer), { gap: 0.6, aspect: 0.05 }));
    return [centredRow(columns, 2 + shelving.gap)];
  });
  return shelve(clusters, shelving);
}

/** The members of a ring or a line, in the order of their cables. */
function walk(members: readonly number[], peers: readonly (readonly number[])[]): number[] {
  const order = new Set([members.find((one) => peers[one].length === 1) ?? members[0]]);
  for (const member of order) {
    const next = peers[member].find((peer) => !order.has(peer));
    if (next !== undefined) order.add(next);
  }
  return [...order];
}

/** Rows that run each way in turn, so that neighbours in a long chain stay next to each other. */
function snake(boxes: readonly Box[], gap: number): Box {
  const columns = Math.ceil(Math.sqrt(2 * boxes.length));
  const width = largest(boxes, (box) => box.width) + gap;
  const depth = largest(boxes, (box) => box.depth) + gap;
  const place = (left: number, back: number): void =>
    boxes.forEach((box, index) => {
      const row = Math.floor(index / columns);
      const column = row % 2 === 0 ? index % columns : columns - 1 - (index % columns);
      box.place(left + column * width, back + row * depth);
    });
  return { width: columns * width, depth: Math.ceil(boxes.length / columns) * depth, place };
}

function centredRow(boxes: readonly Box[], gap: number): Box {
  const depth = largest(boxes, (box) => box.depth);
  const centred = boxes.map((box): Box => {
    const margin = (depth - box.depth) / 2;
    return { width: box.width, depth, place: (left, back) => box.place(left, back + margin) };
  });
  return shelve(centred, { gap, aspect: 3 });
}
