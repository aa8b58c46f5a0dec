import { FleetlensError, quote } from "../../core/error";
import { countOf } from "../../core/format";
import { theOption } from "../../core/options";
import type { Topology } from "../../network/topology/topology";
import { hostName, machinesOf } from "../traffic/machines";
import type { Job, Mapping } from "../traffic/traffic";

/** Each rank's machine, in a mapping that may come from anywhere. */
export function machinesOfRanks(topology: Topology, mapping: Mapping): Uint32Array {
  const nodeOf = (mapping as Partial<Mapping> | null | undefined)?.nodeOf;
  if (!nodeOf?.length) {
    throw new FleetlensError(
      "Give a mapping as mapping() or await readMapping() makes it: { name, nodeOf }.",
    );
  }
  const machines = machinesOf(topology);
  return Uint32Array.from(nodeOf, (node, rank) => {
    if (Object.hasOwn(machines, node) && topology.nodes[node].kind === "host")
      return machines[node];
    throw new FleetlensError(
      `Rank ${rank} is on node ${node}, which is not a host of ${quote(topology.name)}. Use a mapping made for this topology.`,
    );
  });
}

/** Each rank's number among those on its node. */
export function slotsOf(nodeOf: Uint32Array): Uint32Array {
  const taken = new Map<number, number>();
  return nodeOf.map((node) => {
    const slot = taken.get(node) ?? 0;
    taken.set(node, slot + 1);
    return slot;
  });
}

/** Checks that a mapping suits a job, and gives it with each rank on the node of its machine. */
export function checkMapping(job: Job, mapping: Mapping): Mapping {
  const { topology, traffic, ranksPerNode } = job;
  const nodeOf = machinesOfRanks(topology, mapping);
  if (nodeOf.length !== traffic.ranks) {
    throw new FleetlensError(
      `The mapping places ${countOf(nodeOf.length, "rank")}, and the traffic has ${countOf(traffic.ranks, "rank")}. Use a mapping made for this job.`,
    );
  }
  const allocated = new Set(job.allocation);
  slotsOf(nodeOf).forEach((slot, rank) => {
    if (allocated.has(nodeOf[rank]) && slot < ranksPerNode) return;
    const cause =
      slot < ranksPerNode
        ? `is outside the allocation. Add it to ${theOption("nodes")}`
        : `already has ${countOf(ranksPerNode, "rank")}. Raise ${theOption("ranksPerNode")}`;
    const host = quote(hostName(topology, nodeOf[rank]));
    throw new FleetlensError(`The mapping puts rank ${rank} on ${host}, which ${cause}.`);
  });
  return { name: mapping.name, nodeOf };
}
