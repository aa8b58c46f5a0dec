import { InvalidArgumentError, Option, type Command } from "commander";
import type { PlacedJob } from "../tuning/mapping/place";
import { parseNumber } from "./flag-values";
import { encodingFlag } from "./read-flags";

export interface JobFlags {
  readonly torus?: readonly number[];
  readonly mesh?: readonly number[];
  readonly topology?: string;
  readonly pattern?: string;
  readonly grid?: readonly number[];
  readonly ranks?: number;
  readonly root?: number;
  readonly periodic?: boolean;
  readonly matrix?: readonly string[];
  readonly skipBadRows?: boolean;
  readonly decimalMark?: "." | ",";
  readonly encoding?: string;
  readonly mapping?: string;
  readonly ranksPerNode?: number;
  readonly nodes?: string;
  readonly routing?: string;
  readonly seed?: number;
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
    .addOption(encodingFlag())
    .option("--mapping <file|name>", "a map file, or zyx, blocks, hilbert, random, …")
    .option("--ranks-per-node <n>", "default: the fewest that fit", parseNumber)
    .option("--nodes <hostlist>", "the allocation (default: every host)")
    .option("--routing <name>", "an order of the axes, such as zyx, or shortest")
    .option("--seed <n>", "for whatever is random (default: 1)", parseNumber);
}

export async function jobFrom(flags: JobFlags): Promise<PlacedJob> {
  const { readJob } = await import("./read-job.js");
  return readJob(flags);
}

function parseSizes(text: string): number[] {
  if (/^\d+(?:[x×,]\d+)*$/i.test(text)) return text.split(/\D/).map(Number);
  throw new InvalidArgumentError("It must be sizes such as 8x8x8.");
}
