import { fabricOf, type Fabric } from "../traffic/fabric";
import type { Job, Mapping } from "../traffic/traffic";
import { distancesOf, type Distances } from "./distances";
import { between, type Steps } from "./steps";

/** The allocation as the search sees it. A place is a position in `job.allocation`. */
export interface Machine {
  readonly places: number;
  /** The ranks that fit in a place. */
  readonly capacity: number;
  readonly distances: Distances;
  /** The places closest to place p are in `near`, from `nearStarts[p]` to `nearStarts[p + 1]`. */
  readonly nearStarts: Int32Array;
  readonly near: Int32Array;
}

const FEWEST_NEAR = 3;
const MOST_NEAR = 64;

export function* machineOf(job: Job): Steps<Machine> {
  const { topology, allocation } = job;
  const distances = yield* between(0, 0.5, distancesOf(topology, allocation));
  const placeOfNode = placesOfNodes(job);
  const nearStarts = new Int32Array(allocation.length + 1);
  const near: number[] = [];
  for (const [place, node] of allocation.entries()) {
    nearStarts[place + 1] = near.push(...placesNear(fabricOf(topology), placeOfNode, node));
    if (place % 16 === 0) yield 0.5 + place / allocation.length / 2;
  }
  const capacity = Math.min(job.ranksPerNode, job.traffic.ranks);
  return {
    places: allocation.length,
    capacity,
    distances,
    nearStarts,
    near: Int32Array.from(near),
  };
}

export function placesOf(job: Job, { nodeOf }: Mapping): Int32Array {
  const placeOfNode = placesOfNodes(job);
  return Int32Array.from(nodeOf, (node) => placeOfNode[node]);
}

/** −1 for a node outside the allocation. */
function placesOfNodes({ topology, allocation }: Job): Int32Array {
  const placeOfNode = new Int32Array(topology.nodes.length).fill(-1);
  allocation.forEach((node, place) => (placeOfNode[node] = place));
  return placeOfNode;
}

/** Widens a ring around the node until it has taken in a few places. */
function placesNear(fabric: Fabric, placeOfNode: Int32Array, origin: number): number[] {
  const { starts, members } = fabric.outgoing;
  const seen = new Set([origin]);
  const found: number[] = [];
  for (let ring = [origin]; ring.length > 0 && found.length < FEWEST_NEAR;) {
    const next: number[] = [];
    for (const node of ring) {
      for (let index = starts[node]; index < starts[node + 1]; index++) {
        if (found.length === MOST_NEAR) return found;
        const reached = fabric.to[members[index]];
        if (seen.has(reached)) continue;
        seen.add(reached);
        if (fabric.forwards[reached]) next.push(reached);
        if (placeOfNode[reached] >= 0) found.push(placeOfNode[reached]);
      }
    }
    ring = next;
  }
  return found.length > 0 ? found : [placeOfNode[origin]];
}
