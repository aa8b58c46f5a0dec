import * as v from "valibot";
import { FleetlensError, quote, type Place } from "../../../core/error";
import { countOf } from "../../../core/format";
import { expandHostlist } from "../../../core/hostlist";
import { TopologyBuilder } from "../builder";
import { checkGrid, coordinatesOf, gridTopology, nodeAt, nodeCountOf } from "../grid";
import { cablesOf, type Topology, type TopologyNode } from "../topology";
import { wholeNumber } from "./yaml";

type Triple = Readonly<Record<"x" | "y" | "z", number>>;

/** A box of hosts within a torus. */
interface Region {
  readonly anchor: Triple;
  readonly dims: Triple;
  readonly nodes?: string;
}

export interface SlurmTorus {
  readonly name: string;
  readonly dims: Triple;
  /** A hostlist, in which x varies fastest. */
  readonly nodes?: string;
  readonly regions?: readonly Region[];
}

type Placed = SlurmTorus & { readonly place: Place };

const ORIGIN: Triple = { x: 0, y: 0, z: 0 };
const triple = v.object({ x: wholeNumber, y: wholeNumber, z: wholeNumber });
const coordinate = v.pipe(v.string(), v.regex(/^\d{1,15}$/, "a whole number"), v.transform(Number));
const anchorSchema = v.object({ x: coordinate, y: coordinate, z: coordinate });
const hostlist = v.optional(v.string());

export const torusSchema: v.GenericSchema<unknown, SlurmTorus> = v.object({
  name: v.string(),
  dims: triple,
  nodes: hostlist,
  regions: v.optional(v.array(v.object({ anchor: anchorSchema, dims: triple, nodes: hostlist }))),
});

/** One torus is a grid. Several are a graph with a group for each. */
export function slurmToruses(name: string, toruses: readonly Placed[]): Topology {
  if (toruses.length === 1) return { ...gridOf(toruses[0]), name };
  const builder = new TopologyBuilder();
  for (const torus of toruses) {
    const grid = gridOf(torus);
    const indices = grid.nodes.map((node) =>
      builder.addNode({ ...node, group: torus.name }, torus.place),
    );
    for (const { from, to, ...ports } of cablesOf(grid)) {
      builder.addCable(indices[from], indices[to], ports);
    }
  }
  return builder.finish(name);
}

function gridOf(torus: Placed): Topology {
  const { name, dims, nodes, regions = [], place } = torus;
  const sizes = sizesOf(dims);
  checkGrid(sizes, place);
  const refuse = (cause: string): never => {
    throw new FleetlensError(`The torus ${quote(name)} ${cause}`, place);
  };
  const whole =
    nodes !== undefined || regions.length === 0 ? [{ anchor: ORIGIN, dims, nodes }] : [];
  const hosts = new Map<number, string>();
  for (const region of [...whole, ...regions]) {
    const [anchor, extent] = [sizesOf(region.anchor), sizesOf(region.dims)];
    const where = region === whole[0] ? "" : ` in its region at ${anchor.join()}`;
    if (sizes.some((size, axis) => anchor[axis] >= size || extent[axis] > size)) {
      refuse(
        `is ${sizes.join("×")}, which cannot hold its region at ${anchor.join()}. Correct "anchor" or "dims".`,
      );
    }
    const names = expandHostlist(region.nodes ?? "", place);
    if (names.length !== nodeCountOf(extent)) {
      refuse(
        `has ${countOf(nodeCountOf(extent), "place")}${where}, and "nodes" has ` +
          `${countOf(names.length, "name")}. Name one host for each place.`,
      );
    }
    names.forEach((host, offset) => {
      // A region may wrap around the edge, as the torus does.
      const point = coordinatesOf(extent, offset).map(
        (at, axis) => (anchor[axis] + at) % sizes[axis],
      );
      const index = nodeAt(sizes, point);
      if (hosts.has(index)) refuse(`has two hosts at ${point.join()}. Regions must not overlap.`);
      hosts.set(index, host);
    });
  }
  if (new Set(hosts.values()).size < hosts.size)
    refuse("has some names repeated. Name each host once.");
  const places = Array.from({ length: nodeCountOf(sizes) }, (_, index): TopologyNode => {
    const id = hosts.get(index);
    if (id !== undefined) return { id, kind: "host", name: id };
    return refuse(
      `has no host at ${coordinatesOf(sizes, index).join()}. Add a region that covers it.`,
    );
  });
  return gridTopology({ sizes, wraps: true }, places);
}

const sizesOf = ({ x, y, z }: Triple): number[] => [x, y, z];
