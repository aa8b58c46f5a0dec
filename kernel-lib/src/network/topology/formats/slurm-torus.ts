import * as v from "valibot";
import { FleetlensError, quote, type Place } from "../../../core/error";
import { countOf, formatCount } from "../../../core/format";
import { expandHostlist } from "../../../core/hostlist";
import { TopologyBuilder } from "../builder";
import { checkGrid, gridTopology, nodeCountOf } from "../grid";
import { cablesOf, type Topology } from "../topology";
import { wholeNumber } from "./yaml";

export interface SlurmTorus {
  readonly name: string;
  readonly dims: { readonly x: number; readonly y: number; readonly z: number };
  /** A hostlist, in which x varies fastest. */
  readonly nodes?: string;
}

type Placed = SlurmTorus & { readonly place: Place };

export const torusSchema: v.GenericSchema<unknown, SlurmTorus> = v.object({
  name: v.string(),
  dims: v.object({ x: wholeNumber, y: wholeNumber, z: wholeNumber }),
  nodes: v.optional(v.string()),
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

function gridOf({ name, dims, nodes = "", place }: Placed): Topology {
  const sizes = [dims.x, dims.y, dims.z];
  checkGrid(sizes, place);
  const hosts = expandHostlist(nodes, place);
  const distinct = new Set(hosts).size;
  if (hosts.length !== nodeCountOf(sizes) || distinct < hosts.length) {
    throw new FleetlensError(
      `The torus ${quote(name)} has ${formatCount(nodeCountOf(sizes))} places, and "nodes" has ` +
        `${countOf(distinct, "name")}${distinct < hosts.length ? ", some repeated" : ""}. ` +
        "Name one host for each place.",
      place,
    );
  }
  return gridTopology(
    { sizes, wraps: true },
    hosts.map((id) => ({ id, kind: "host", name: id })),
  );
}
