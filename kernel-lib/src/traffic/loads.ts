import { demandOf } from "./demand";
import { dimensionOrderLoads } from "./dimension-order";
import { axisOrder } from "./job";
import { shortestPathLoads } from "./shortest-paths";
import type { Job, Loads, Mapping } from "./traffic";

/** What each link carries. The mapping is taken on trust; `checkMapping` is for a user's. */
export function loadsOf(job: Job, mapping: Mapping): Loads {
  const { topology, traffic } = job;
  const demand = demandOf(job, mapping);
  const order = axisOrder(topology, job.routing);
  const links =
    topology.grid && order
      ? dimensionOrderLoads(topology.grid, topology.links, order, demand)
      : shortestPathLoads(topology, demand);
  const maxLinkLoad = links.reduce((most, load) => Math.max(most, load), 0);
  const hopBytes = sum(links);
  const volume = sum(traffic.volume) + traffic.toAll * traffic.ranks * (traffic.ranks - 1);
  return {
    unit: traffic.unit,
    links,
    maxLinkLoad,
    busiestLink: maxLinkLoad > 0 ? links.indexOf(maxLinkLoad) : -1,
    meanHops: volume > 0 ? hopBytes / volume : 0,
    hopBytes,
    synthetic: traffic.synthetic,
  };
}

function sum(values: Float64Array): number {
  return values.reduce((total, value) => total + value, 0);
}
