import { InvalidArgumentError, Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import type { JobSources } from "../io/network/read-job";
import type { Topology } from "../network/topology/topology";
import type { PlacedJob } from "../tuning/mapping/place";
import { parseFiles, parseNumber } from "./flag-values";
import { encodingFlag } from "./read-flags";
import { warn } from "./text";

export interface JobFlags extends JobSources {
  readonly torus?: readonly number[];
  readonly mesh?: readonly number[];
  readonly topology?: string;
}

/** The flags that name a machine, its traffic and a mapping. */
export function addJobFlags(command: Command): Command {
  const sizes = (flags: string, description: string): Option =>
    new Option(flags, description).argParser(parseSizes);
  const matrix = new Option(
    "--matrix <files...>",
    "measured traffic: CSV, or Open MPI's .prof files",
  );
  return command
    .addOption(sizes("--torus <sizes>", "a torus, such as 8x8x8").conflicts(["mesh", "topology"]))
    .addOption(sizes("--mesh <sizes>", "a mesh, such as 16x16").conflicts("topology"))
    .option("--topology <file>", "a topology file")
    .option("--pattern <name>", "halo, all-to-all, transpose, ring, tree, hot-spot or random")
    .addOption(sizes("--grid <sizes>", "the grid that the pattern's ranks form, such as 32x16"))
    .option("--ranks <n>", "the pattern's ranks (default: enough to fill the nodes)", parseNumber)
    .option("--root <rank>", "the rank that a tree or a hot spot sends to", parseNumber)
    .option("--no-periodic", "a halo or a ring does not wrap around")
    .addOption(matrix.conflicts(["pattern", "grid", "ranks", "root", "periodic"]))
    .option("--skip-bad-rows", "leave out the rows of a CSV matrix that cannot be read")
    .addOption(new Option("--decimal-mark <mark>", "of a CSV matrix").choices([".", ","]))
    .option("--sheet <name>", "the sheet of a workbook that holds the matrix")
    .addOption(encodingFlag())
    .option("--mapping <file|name>", "a map file, or zyx, blocks, hilbert, random, …")
    .option("--ranks-per-node <n>", "default: the fewest that fit", parseNumber)
    .option("--nodes <hostlist>", "the allocation (default: every host)")
    .option("--routes <file>", "dump_fts or ibroute output, to follow the real paths", parseFiles)
    .option("--routing <name>", "an order of the axes, such as zyx, or shortest, or tables")
    .option("--seed <n>", "for whatever is random (default: 1)", parseNumber);
}

export async function jobFrom(flags: JobFlags): Promise<PlacedJob> {
  const { readJob } = await import("../io/network/read-job.js");
  const { PATTERNS } = await import("../tuning/traffic/patterns.js");
  const topology = await topologyFrom(flags);
  if (flags.matrix || flags.pattern !== undefined) return readJob(topology, flags, warn);
  throw new FleetlensError(
    `Give the traffic, with --matrix FILE or --pattern ${PATTERNS.join("|")}.`,
  );
}

async function topologyFrom(flags: JobFlags): Promise<Topology> {
  const { readTopology } = await import("../io/network/read-topology.js");
  const { mesh, torus } = await import("../network/topology/generators.js");
  if (flags.torus) return torus(flags.torus);
  if (flags.mesh) return mesh(flags.mesh);
  if (flags.topology !== undefined)
    return readTopology(flags.topology, { encoding: flags.encoding });
  throw new FleetlensError(
    "Give the machine, with --torus 8x8x8, --mesh 16x16 or --topology FILE.",
  );
}

function parseSizes(text: string): number[] {
  if (/^\d+(?:[x×,]\d+)*$/i.test(text)) return text.split(/\D/).map(Number);
  throw new InvalidArgumentError("It must be sizes such as 8x8x8.");
}
