import { parseMapFile } from "../mapping/map-file";
import { decodeFile } from "../topology/formats/text-file";
import type { Topology } from "../topology/topology";
import type { Mapping } from "../traffic/traffic";
import { readWhole } from "./read-topology";

/** Reads a Blue Gene map file, an Open MPI rankfile or a host list, from a path or a URL. */
export async function readMapping(topology: Topology, source: string | URL): Promise<Mapping> {
  return parseMapFile(topology, decodeFile(await readWhole("mapping", source)));
}
