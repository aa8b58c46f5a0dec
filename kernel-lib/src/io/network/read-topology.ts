import path from "node:path";
import { FleetlensError } from "../../core/error";
import { anyText, checkOptions, rejectUnknownOptions } from "../../core/options";
import type { NamedBytes } from "../../core/table/gzip";
import type { TextOptions } from "../../core/table/options";
import { readBoxfishRun, type BoxfishRun } from "../../network/counters/boxfish";
import { checkFileSize } from "../../network/topology/limits";
import { topologyFromBytes } from "../../network/topology/parse";
import type { Topology } from "../../network/topology/topology";
import { collected } from "../files/collect";
import { isUrl } from "../http/urls";
import { openLocation, type Watcher } from "../tables/read-tables";

export interface TopologyOptions extends TextOptions {
  /** Which topology of a Slurm `topology.yaml`. Default: the cluster's default. */
  readonly name?: string;
  /** The path or URL of a CSV file of nodes, to go with one of links. */
  readonly nodes?: string | URL;
}

/** Reads Slurm's topology files, ibnetdiscover's output, a Boxfish meta file, CSV or JSON. */
export async function readTopology(
  source: string | URL,
  options: TopologyOptions = {},
): Promise<Topology> {
  checkOptions(options, { name: anyText }, ["nodes", "encoding"]);
  const { name, nodes } = options;
  const file = await readWhole("topology", source, options);
  return topologyFromBytes(file, {
    name,
    nodes: nodes === undefined ? undefined : await readWhole("nodes", nodes, options),
  });
}

/** Reads a Boxfish run from its meta file, and the tables that it names from beside it. */
export async function readBoxfish(
  source: string | URL,
  options: TextOptions = {},
): Promise<BoxfishRun> {
  rejectUnknownOptions(options, ["encoding"]);
  const meta = await readWhole("meta file", source, options);
  const beside = (fileName: string): string | URL =>
    isUrl(source)
      ? new URL(encodeURIComponent(fileName), source)
      : path.join(path.dirname(meta.name), fileName);
  return readBoxfishRun(meta, (fileName) => readWhole("table", beside(fileName), options));
}

export async function readWhole(
  what: string,
  location: unknown,
  { encoding }: TextOptions,
  watch?: Watcher,
): Promise<NamedBytes> {
  if (!(location instanceof URL) && (typeof location !== "string" || location === "")) {
    throw new FleetlensError(`Give the ${what} as a path or a URL.`);
  }
  const { name, chunks } = openLocation(location, { encoding }, watch);
  return { name, encoding, bytes: await collected(chunks, (size) => checkFileSize(name, size)) };
}
