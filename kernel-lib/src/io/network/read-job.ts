import { checkValues } from "../../core/options";
import type { Topology } from "../../network/topology/topology";
import { isMappingName } from "../../tuning/mapping/named";
import { placeJob, type PlacedJob } from "../../tuning/mapping/place";
import { allocationOf } from "../../tuning/traffic/job";
import { rankCount } from "../../tuning/traffic/limits";
import { patternFor } from "../../tuning/traffic/patterns";
import type { Mapping, Traffic } from "../../tuning/traffic/traffic";
import { readMapping } from "./read-mapping";
import { readRoutes } from "./read-routes";
import { readTraffic } from "./read-traffic";

/** A job as it is named: its traffic by files or by a pattern, and its mapping by a file or a name. */
export interface JobSources {
  readonly matrix?: readonly string[];
  readonly skipBadRows?: boolean;
  readonly decimalMark?: "." | ",";
  readonly sheet?: string;
  readonly pattern?: string;
  readonly grid?: readonly number[];
  readonly ranks?: number;
  readonly root?: number;
  readonly periodic?: boolean;
  readonly encoding?: string;
  readonly mapping?: string;
  readonly ranksPerNode?: number;
  readonly nodes?: string;
  readonly routing?: string;
  readonly routes?: readonly string[];
  readonly seed?: number;
}

/** Warnings go to `warn` before the job is placed, since they may explain why it cannot be. */
export async function readJob(
  topology: Topology,
  options: JobSources,
  warn: (warning: string) => void,
): Promise<PlacedJob> {
  const { mapping: name = "default", ranksPerNode, nodes, routing, seed, encoding } = options;
  const file = isMappingName(name) ? undefined : await readMapping(topology, name, { encoding });
  const traffic = await trafficFrom(options, topology, file);
  const routes = options.routes && (await readRoutes(topology, options.routes));
  for (const input of [topology, traffic, routes]) input?.warnings?.forEach((text) => warn(text));
  return placeJob(topology, traffic, {
    mapping: file ?? name,
    ranksPerNode,
    nodes,
    routing,
    routes,
    seed,
  });
}

async function trafficFrom(
  options: JobSources,
  topology: Topology,
  mapping?: Mapping,
): Promise<Traffic> {
  const {
    matrix,
    skipBadRows,
    decimalMark,
    sheet,
    pattern = "",
    grid,
    periodic,
    root,
    seed,
  } = options;
  if (matrix)
    return readTraffic(matrix, { skipBadRows, decimalMark, sheet, encoding: options.encoding });
  checkValues(options, { ranksPerNode: rankCount });
  const { ranksPerNode = 1 } = options;
  const enough =
    mapping?.nodeOf.length ?? allocationOf(topology, options.nodes).length * ranksPerNode;
  const ranks = options.ranks ?? (grid ? undefined : enough);
  return patternFor(pattern, { topology, ranks }, { grid, periodic, root, seed });
}
