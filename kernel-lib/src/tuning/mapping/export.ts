import { checkArgument } from "../../core/arguments";
import { FleetlensError, quote } from "../../core/error";
import { unknownName } from "../../core/names";
import { coordinatesOf } from "../../network/topology/grid";
import { aTopology, type Topology } from "../../network/topology/topology";
import { hostName } from "../traffic/machines";
import type { Mapping } from "../traffic/traffic";
import { machinesOfRanks, slotsOf } from "./check";

export const MAPPING_FORMATS = ["bluegene", "rankfile", "hostlist"] as const;

export type MappingFormat = (typeof MAPPING_FORMATS)[number];

/** A launcher hands these to ssh and splits them at `:`, `,` and `=`, so nothing else is written. */
const HOST_NAME = /^\w[\w.-]*$/;

/** A line for each rank, as a launcher takes it. */
export function exportMapping(topology: Topology, mapping: Mapping, format: MappingFormat): string {
  checkArgument("exportMapping", topology, aTopology);
  if (!MAPPING_FORMATS.includes(format)) {
    throw unknownName("format", format, MAPPING_FORMATS);
  }
  const nodeOf = machinesOfRanks(topology, mapping);
  const slots = slotsOf(nodeOf);
  const lineOf = (node: number, rank: number): string => {
    if (format === "bluegene") return [...pointOf(topology, node), slots[rank]].join(" ");
    const host = launcherName(topology, node);
    if (host === undefined) throw notAHostName(hostName(topology, node));
    return format === "hostlist" ? host : `rank ${rank}=${host} slot=${slots[rank]}`;
  };
  return `${Array.from(nodeOf, lineOf).join("\n")}\n`;
}

/** The sizes that a map file's coordinates count in: a plane is a cube one node deep. */
export function mapFileSizes(sizes: readonly number[]): readonly number[] {
  return sizes.length === 2 ? [...sizes, 1] : sizes;
}

function pointOf({ grid }: Topology, node: number): number[] {
  if (grid) return coordinatesOf(mapFileSizes(grid.sizes), node);
  throw new FleetlensError(
    'A Blue Gene map file holds coordinates, which only a torus or mesh has. Export a "rankfile" or a "hostlist".',
  );
}

/** What a launcher calls a node, if it has a name that is safe to write. */
export function launcherName(topology: Topology, node: number): string | undefined {
  const name = hostName(topology, node);
  if (HOST_NAME.test(name)) return name;
  // A generated grid's nodes are known by their coordinates, and stand for no real hosts.
  return topology.grid && /^\d+(?:,\d+)+$/.test(name) ? `node${node}` : undefined;
}

function notAHostName(name: string): FleetlensError {
  return new FleetlensError(
    `${quote(name)} is not a host name that a launcher can take. Name its host in the topology, or leave it out of the job's nodes.`,
  );
}
