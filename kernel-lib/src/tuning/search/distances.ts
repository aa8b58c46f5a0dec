import { FleetlensError } from "../../core/error";
import { formatCount } from "../../core/format";
import { coordinatesOf, nodeAt, nodeCountOf } from "../../network/topology/grid";
import type { Grid, Topology } from "../../network/topology/topology";
import { fabricOf, type Fabric } from "../traffic/fabric";
import { membersOf } from "../traffic/groups";
import type { Steps } from "./steps";

/** Two different places a and b are `hops[row[a] + column[b]]` apart: one look-up on any network. */
export interface Distances {
  readonly hops: Uint16Array;
  readonly row: Int32Array;
  readonly column: Int32Array;
}

export const UNREACHABLE = 0xffff;
const MOST_GROUPS = 16_384;

export function hopsBetween({ hops, row, column }: Distances, a: number, b: number): number {
  return a === b ? 0 : hops[row[a] + column[b]];
}

/** `nodes` has each place's node. */
export function* distancesOf(topology: Topology, nodes: Uint32Array): Steps<Distances> {
  const { grid } = topology;
  return yield* grid ? gridDistances(grid, nodes) : graphDistances(fabricOf(topology), nodes);
}

/** On a grid only the offset between two nodes matters, so the table has an entry per offset. */
function* gridDistances({ sizes, wraps }: Grid, nodes: Uint32Array): Steps<Distances> {
  const spans = sizes.map((size) => 2 * size - 1);
  const hops = new Uint16Array(nodeCountOf(spans));
  let filled = 1;
  for (const [axis, size] of sizes.entries()) {
    for (let offset = spans[axis] - 1; offset >= 0; offset--) {
      const straight = Math.abs(offset - (size - 1));
      const along = wraps ? Math.min(straight, size - straight) : straight;
      for (let entry = 0; entry < filled; entry++) {
        hops[offset * filled + entry] = Math.min(hops[entry] + along, UNREACHABLE);
      }
      yield 0;
    }
    filled *= spans[axis];
  }
  const centre = (hops.length - 1) / 2;
  const codes = Int32Array.from(nodes, (node) => nodeAt(spans, coordinatesOf(sizes, node)));
  return { hops, row: codes.map((code) => centre + code), column: codes.map((code) => -code) };
}

/** Hosts cabled to the same switches are equally far from all else, so they share their entries. */
function* graphDistances(fabric: Fabric, nodes: Uint32Array): Steps<Distances> {
  const groupOfKey = new Map<string, number>();
  const members: number[][] = [];
  const column = Int32Array.from(nodes, (node) => {
    const key = membersOf(fabric.outgoing, node)
      .map((link) => fabric.to[link])
      .sort()
      .join();
    const group = groupOfKey.get(key) ?? members.push([]) - 1;
    groupOfKey.set(key, group);
    members[group].push(node);
    return group;
  });
  const groups = members.length;
  if (groups > MOST_GROUPS) {
    throw new FleetlensError(
      `The search takes up to ${formatCount(MOST_GROUPS)} differently cabled hosts, and this allocation has ${formatCount(groups)}. Name the job's nodes.`,
    );
  }
  const hops = new Uint16Array(groups * groups);
  for (let from = 0; from < groups; from++) {
    const reach = hopsFrom(fabric, members[from][0]);
    // The last member, so that a group's own entry is the way between two of its hosts.
    members.forEach((group, to) => (hops[from * groups + to] = reach[group[group.length - 1]]));
    yield from / groups;
  }
  return { hops, row: column.map((group) => group * groups), column };
}

function hopsFrom({ outgoing, to, forwards }: Fabric, origin: number): Uint16Array {
  const { starts, members } = outgoing;
  const hops = new Uint16Array(starts.length - 1).fill(UNREACHABLE);
  const queue = [origin];
  hops[origin] = 0;
  for (const node of queue) {
    for (let index = starts[node]; index < starts[node + 1]; index++) {
      const next = to[members[index]];
      if (hops[next] !== UNREACHABLE) continue;
      hops[next] = hops[node] + 1;
      if (forwards[next]) queue.push(next);
    }
  }
  return hops;
}
