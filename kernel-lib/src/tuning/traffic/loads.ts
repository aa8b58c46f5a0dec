import { sum } from "d3-array";
import { FleetlensError, quote } from "../../core/error";
import { theOption } from "../../core/options";
import { atOnce, WORK_PER_STEP, type Steps } from "../../core/steps";
import type { Topology } from "../../network/topology/topology";
import { tableLoads } from "./by-tables";
import { demandOf, type Demand } from "./demand";
import { dimensionOrderLoads } from "./dimension-order";
import { EvenSplit } from "./even-split";
import { fabricOf, type Fabric } from "./fabric";
import { groupBy, membersOf, sequence } from "./groups";
import { axisOrder, tablesOf } from "./job";
import { hostName } from "./machines";
import type { Job, Loads, Mapping } from "./traffic";

// This runs at each move of a what-if control, and is nearly twice as quick as d3's `sum`.
const total = (values: Float64Array): number => values.reduce((a, b) => a + b, 0);

/** What each link carries. The mapping is taken on trust; `checkMapping` is for a user's. */
export function loadsOf(job: Job, mapping: Mapping): Loads {
  return atOnce(loadSteps(job, mapping));
}

/** `loadsOf` with pauses, since routing a large job takes seconds. */
export function* loadSteps(job: Job, mapping: Mapping): Steps<Loads> {
  const { traffic, routing } = job;
  const links = yield* routed(job, demandOf(job, mapping));
  const maxLinkLoad = links.reduce((most, load) => Math.max(most, load), 0);
  const hopBytes = total(links);
  const volume = total(traffic.volume) + traffic.toAll * traffic.ranks * (traffic.ranks - 1);
  return {
    unit: traffic.unit,
    links,
    maxLinkLoad,
    busiestLink: maxLinkLoad > 0 ? links.indexOf(maxLinkLoad) : -1,
    meanHops: volume > 0 ? hopBytes / volume : 0,
    hopBytes,
    routing,
    synthetic: traffic.synthetic,
  };
}

function routed(job: Job, demand: Demand): Steps<Float64Array> {
  const { topology } = job;
  const tables = tablesOf(job);
  if (tables) return tableLoads(topology, tables, demand);
  const order = axisOrder(topology, job.routing);
  return topology.grid && order
    ? dimensionOrderLoads(topology.grid, topology.links, order, demand)
    : shortestPathLoads(topology, demand);
}

/** Link loads when each pair's traffic is split evenly over all of its shortest paths. */
function* shortestPathLoads(topology: Topology, demand: Demand): Steps<Float64Array> {
  const { source, target, volume, toAll, ranksOn } = demand;
  const fabric = fabricOf(topology);
  const nodes = sequence(ranksOn.length);
  const occupied = nodes.filter((node) => ranksOn[node] > 0);
  const ranks = sum(ranksOn);
  // Hosts with one cable share the search from its far end, so a leaf switch needs only one.
  const uplinks = Int32Array.from(nodes, (node) => onlyLink(fabric, node));
  const origins = nodes.map((node) => (uplinks[node] < 0 ? node : fabric.to[uplinks[node]]));
  const sendersAt = groupBy(origins, nodes.length);
  const rowsOf = groupBy(source, nodes.length);
  const split = new EvenSplit(fabric);
  const starts = [...new Set(occupied.map((node) => origins[node]))];
  const startsPerStep = Math.ceil(WORK_PER_STEP / topology.links.length);

  for (const [done, origin] of starts.entries()) {
    if ((done + 1) % startsPerStep === 0) yield done / starts.length;
    const senders = membersOf(sendersAt, origin).filter((node) => ranksOn[node] > 0);
    let ranksHere = 0;
    for (const sender of senders) {
      let sent = toAll * ranksOn[sender] * (ranks - ranksOn[sender]);
      for (const row of membersOf(rowsOf, sender)) {
        if (target[row] === sender) continue;
        split.address(target[row], volume[row]);
        sent += volume[row];
      }
      if (uplinks[sender] >= 0) split.loads[uplinks[sender]] += sent;
      ranksHere += ranksOn[sender];
    }
    for (const node of toAll > 0 ? occupied : []) {
      const others = ranksHere - (origins[node] === origin ? ranksOn[node] : 0);
      split.address(node, toAll * others * ranksOn[node]);
    }
    const lost = split.sendFrom(origin);
    if (lost !== undefined) throw noPath(topology, senders[0], lost);
  }
  return split.loads;
}

/** The link that all of a node's traffic leaves by, or −1. */
function onlyLink({ outgoing, to, forwards }: Fabric, node: number): number {
  const first = outgoing.starts[node];
  const link = outgoing.members[first];
  return outgoing.starts[node + 1] === first + 1 && forwards[to[link]] ? link : -1;
}

function noPath(topology: Topology, from: number, to: number): FleetlensError {
  const [sender, receiver] = [from, to].map((node) => quote(hostName(topology, node)));
  return new FleetlensError(
    `No path leads from ${sender} to ${receiver}. Add the missing cables, or keep the job to ` +
      `one part of the network with ${theOption("nodes")}.`,
  );
}
