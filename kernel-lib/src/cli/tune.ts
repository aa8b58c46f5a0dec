import { Option, type Command } from "commander";
import { OBJECTIVES } from "../tuning/search/options";
import { parseNumber } from "./flag-values";
import { addJobFlags } from "./job-flags";
import type { TuneFlags } from "./tune-job";

export function addTuneCommand(program: Command): void {
  const choice = (flags: string, description: string, choices: readonly string[]): Option =>
    new Option(flags, description).choices(choices);
  addJobFlags(program.command("tune"))
    .description("search for a mapping of ranks that loads the network less")
    .requiredOption("--out <file>", "where to write the mapping")
    .addOption(
      choice("--out-format <format>", "default: bluegene on a torus or mesh, else hostlist", [
        "bluegene",
        "rankfile",
        "hostlist",
      ]),
    )
    .addOption(choice("--objective <name>", "what to lower (default: hop-bytes)", OBJECTIVES))
    .option("--effort <x>", "multiplies the moves tried, and the time (default: 1)", parseNumber)
    .option("--seconds <s>", "stop after this long, with the best so far", parseNumber)
    .addOption(choice("--format <format>", "the figures for a script, not a person", ["json"]))
    .action(async (flags: TuneFlags) => {
      const { tuneJob } = await import("./tune-job.js");
      await tuneJob(flags);
    });
}
