import { FleetlensError } from "../../core/error";
import type { Fabric } from "./fabric";

/**
 * Sends from one node at a time, with the same share on every shortest path. A breadth-first search
 * counts the paths to each node, and a sweep back hands the volume down them, as in Brandes's
 * algorithm for betweenness.
 */
export class EvenSplit {
  readonly loads: Float64Array;
  /** What each node is to receive, and then also what passes through it. */
  private readonly inflow: Float64Array;
  private readonly paths: Float64Array;
  private readonly hops: Int32Array;
  private readonly queue: Uint32Array;
  /** The links that lie on a shortest path, nearest first. */
  private readonly onward: Uint32Array;
  private unreached = 0;

  constructor(private readonly fabric: Fabric) {
    const nodeCount = fabric.forwards.length;
    this.loads = new Float64Array(fabric.to.length);
    this.onward = new Uint32Array(fabric.to.length);
    this.inflow = new Float64Array(nodeCount);
    this.paths = new Float64Array(nodeCount);
    this.hops = new Int32Array(nodeCount).fill(-1);
    this.queue = new Uint32Array(nodeCount);
  }

  address(target: number, volume: number): void {
    if (volume > 0 && this.inflow[target] === 0) this.unreached++;
    this.inflow[target] += volume;
  }

  /** Sends all that was addressed. Returns a target that no path leads to, if there is one. */
  sendFrom(origin: number): number | undefined {
    const { loads, inflow, paths, hops, queue, onward } = this;
    const { from, to } = this.fabric;
    const { nodeCount, linkCount } = this.search(origin);
    if (this.unreached > 0) return inflow.findIndex((volume, node) => volume > 0 && hops[node] < 0);
    for (let index = linkCount - 1; index >= 0; index--) {
      const link = onward[index];
      if (inflow[to[link]] === 0) continue;
      if (paths[to[link]] === Infinity) {
        throw new FleetlensError(
          'There are too many shortest paths to count. Route by an order of the axes, such as "xy".',
        );
      }
      const volume = inflow[to[link]] * (paths[from[link]] / paths[to[link]]);
      loads[link] += volume;
      inflow[from[link]] += volume;
    }
    for (let index = 0; index < nodeCount; index++) {
      hops[queue[index]] = -1;
      inflow[queue[index]] = 0;
    }
    return undefined;
  }

  /** Goes no farther than the farthest target. */
  private search(origin: number): { nodeCount: number; linkCount: number } {
    const { inflow, paths, hops, queue, onward } = this;
    const { to, forwards } = this.fabric;
    const { starts, members } = this.fabric.outgoing;
    let [nodeCount, linkCount] = [1, 0];
    let unreached = this.unreached - Number(inflow[origin] > 0);
    let farthest = 0;
    queue[0] = origin;
    hops[origin] = 0;
    paths[origin] = 1;
    for (let head = 0; head < nodeCount; head++) {
      const node = queue[head];
      const further = hops[node] + 1;
      if (unreached === 0 && further > farthest) break;
      if (head > 0 && !forwards[node]) continue;
      for (let index = starts[node]; index < starts[node + 1]; index++) {
        const next = to[members[index]];
        if (hops[next] < 0) {
          hops[next] = farthest = further;
          paths[next] = 0;
          queue[nodeCount++] = next;
          if (inflow[next] > 0) unreached--;
        }
        if (hops[next] !== further) continue;
        paths[next] += paths[node];
        onward[linkCount++] = members[index];
      }
    }
    this.unreached = unreached;
    return { nodeCount, linkCount };
  }
}
