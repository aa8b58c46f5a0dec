import { unknownName } from "../../core/names";
import { nodeCountOf } from "../../network/topology/grid";
import { sequence } from "../traffic/groups";
import { axisOrder, axisOrderNames } from "../traffic/job";
import { seededDraw, shuffled } from "../traffic/random";
import type { Job, Mapping } from "../traffic/traffic";
import { hilbertOrder } from "./hilbert";
import { alongAxes, inBlocks, rankBlock } from "./orders";

/** A mapping fills nodes in some order, with ranks in some order. Each defaults to the job's. */
interface Orders {
  readonly nodes?: Uint32Array;
  readonly ranks?: Uint32Array;
}

const BLOCK_SIDES = [2, 4];

/** The mappings worth offering for a job. `namedMapping` takes any axis order and block besides. */
export function mappingNames(job: Job): string[] {
  const { topology, traffic, ranksPerNode } = job;
  const sizes = topology.grid?.sizes ?? [];
  const blocks = BLOCK_SIDES.filter((side) => sizes.some((size) => size > side)).map(
    (side) => `blocks-${sizes.map((size) => Math.min(size, side)).join("x")}`,
  );
  return [
    "default",
    ...(ranksPerNode > 1 ? ["cyclic"] : []),
    ...axisOrderNames(topology).slice(1),
    ...(traffic.grid && nodeCountOf(rankBlock(job, traffic.grid)) > 1 ? ["blocks"] : []),
    ...blocks,
    ...(topology.grid || traffic.grid ? ["hilbert"] : []),
    "random",
  ];
}

/** Whether text has the form of a mapping's name, as opposed to a file's. */
export function isMappingName(text: string): boolean {
  return /^(?:default|cyclic|hilbert|random|blocks(?:-[\dx]+)?|[xyz]{2,3}|[a-e]{4,5})$/.test(text);
}

export function namedMapping(job: Job, name: string, seed?: number): Mapping {
  const orders = ordersOf(job, name, seed);
  if (!orders) throw unknownName("mapping", name, mappingNames(job));
  const { nodes = job.allocation, ranks = sequence(job.traffic.ranks) } = orders;
  const nodeOf = new Uint32Array(ranks.length);
  ranks.forEach((rank, turn) => (nodeOf[rank] = nodes[Math.floor(turn / job.ranksPerNode)]));
  return { name, nodeOf };
}

function ordersOf(job: Job, name: string, seed: number | undefined): Orders | undefined {
  const { topology, traffic, allocation, ranksPerNode } = job;
  const { grid } = traffic;
  const sizes = topology.grid?.sizes;
  const allocated = (nodes: Uint32Array): Uint32Array => {
    const members = new Set(allocation);
    return nodes.filter((node) => members.has(node));
  };
  switch (name) {
    case "default":
      return {};
    case "cyclic": {
      const used = Math.ceil(traffic.ranks / ranksPerNode);
      return { ranks: dealt(traffic.ranks, used, ranksPerNode) };
    }
    case "random": {
      const draw = seededDraw(seed);
      return { nodes: shuffled(allocation, draw), ranks: shuffled(sequence(traffic.ranks), draw) };
    }
    case "hilbert":
      if (!sizes && !grid) return undefined;
      return { nodes: sizes && allocated(hilbertOrder(sizes)), ranks: grid && hilbertOrder(grid) };
    case "blocks":
      if (grid && mappingNames(job).includes(name))
        return { ranks: inBlocks(grid, rankBlock(job, grid)) };
      return (
        sizes && {
          nodes: allocated(
            inBlocks(
              sizes,
              sizes.map(() => BLOCK_SIDES[0]),
            ),
          ),
        }
      );
  }
  if (!sizes) return undefined;
  const axes = axisOrder(topology, name);
  if (axes) return { nodes: allocated(alongAxes(sizes, axes)) };
  const block = /^blocks-([1-9]\d{0,6}(?:x[1-9]\d{0,6})+)$/.exec(name)?.[1].split("x").map(Number);
  return block?.length === sizes.length ? { nodes: allocated(inBlocks(sizes, block)) } : undefined;
}

/** The order that gives ranks to nodes in turn, as cards are dealt. The last node may fill early. */
function dealt(ranks: number, nodes: number, ranksPerNode: number): Uint32Array {
  const order = new Uint32Array(ranks);
  let rank = 0;
  for (let slot = 0; rank < ranks; slot++) {
    for (let node = 0; node < nodes && node * ranksPerNode + slot < ranks; node++) {
      order[node * ranksPerNode + slot] = rank++;
    }
  }
  return order;
}
