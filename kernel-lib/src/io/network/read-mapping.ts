import { checkArgument } from "../../core/arguments";
import { rejectUnknownOptions } from "../../core/options";
import type { TextOptions } from "../../core/table/options";
import { decodeFile } from "../../network/topology/formats/text-file";
import { aTopology, type Topology } from "../../network/topology/topology";
import { parseMapFile } from "../../tuning/mapping/map-file";
import type { Mapping } from "../../tuning/traffic/traffic";
import { readWhole } from "./read-topology";

/** Reads a Blue Gene map file, an Open MPI rankfile or a host list, from a path or a URL. */
export async function readMapping(
  topology: Topology,
  source: string | URL,
  options: TextOptions = {},
): Promise<Mapping> {
  checkArgument("readMapping", topology, aTopology);
  rejectUnknownOptions(options, ["encoding"]);
  return parseMapFile(topology, decodeFile(await readWhole("mapping", source, options)));
}
