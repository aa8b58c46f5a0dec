import { FleetlensError } from "../core/error";
import { checkValues } from "../core/options";
import { readMapping } from "../io/network/read-mapping";
import { readTopology } from "../io/network/read-topology";
import { readTraffic } from "../io/network/read-traffic";
import { mesh, torus } from "../network/topology/generators";
import type { Topology } from "../network/topology/topology";
import { isMappingName } from "../tuning/mapping/named";
import { placeJob, type PlacedJob } from "../tuning/mapping/place";
import { allocationOf } from "../tuning/traffic/job";
import { rankCount } from "../tuning/traffic/limits";
import { patternFor, PATTERNS } from "../tuning/traffic/patterns";
import type { Mapping, Traffic } from "../tuning/traffic/traffic";
import type { JobFlags } from "./job-flags";
import { printable } from "./text";

export async function readJob(flags: JobFlags): Promise<PlacedJob> {
  const { mapping: name = "default", ranksPerNode, nodes, routing, seed, encoding } = flags;
  const topology = await topologyFrom(flags);
  const file = isMappingName(name) ? undefined : await readMapping(topology, name, { encoding });
  const traffic = await trafficFrom(flags, topology, file);
  for (const warning of [...topology.warnings, ...(traffic.warnings ?? [])]) {
    console.error(`warning: ${printable(warning)}`);
  }
  return placeJob(topology, traffic, { mapping: file ?? name, ranksPerNode, nodes, routing, seed });
}

async function topologyFrom(flags: JobFlags): Promise<Topology> {
  if (flags.torus) return torus(flags.torus);
  if (flags.mesh) return mesh(flags.mesh);
  if (flags.topology !== undefined)
    return readTopology(flags.topology, { encoding: flags.encoding });
  throw new FleetlensError(
    "Give the machine, with --torus 8x8x8, --mesh 16x16 or --topology FILE.",
  );
}

async function trafficFrom(
  flags: JobFlags,
  topology: Topology,
  mapping?: Mapping,
): Promise<Traffic> {
  const { matrix, skipBadRows, decimalMark, pattern, grid, periodic, root, seed } = flags;
  if (matrix) {
    return readTraffic(matrix, { skipBadRows, decimalMark, encoding: flags.encoding });
  }
  if (pattern === undefined) {
    throw new FleetlensError(
      `Give the traffic, with --matrix FILE or --pattern ${PATTERNS.join("|")}.`,
    );
  }
  checkValues(flags, { ranksPerNode: rankCount });
  const { ranksPerNode = 1 } = flags;
  const enough =
    mapping?.nodeOf.length ?? allocationOf(topology, flags.nodes).length * ranksPerNode;
  const ranks = flags.ranks ?? (grid ? undefined : enough);
  return patternFor(pattern, { topology, ranks }, { grid, periodic, root, seed });
}
