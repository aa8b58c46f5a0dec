import { Option, type Command } from "commander";
import type { MappingFormat } from "../tuning/mapping/export";
import { OBJECTIVES, type Objective, type SearchProgress } from "../tuning/search/options";
import type { Tuning } from "../tuning/search/tune";
import { parseNumber } from "./flag-values";
import { addJobFlags, jobFrom, type JobFlags } from "./job-flags";
import { stoppable } from "./stoppable";
import { writeOut } from "./write-out";

interface TuneFlags extends JobFlags {
  readonly out: string;
  readonly outFormat?: MappingFormat;
  readonly objective?: Objective;
  readonly effort?: number;
  readonly seconds?: number;
  readonly format?: "json";
}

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
    .action(tune);
}

async function tune(flags: TuneFlags): Promise<void> {
  const { checkWritable, writeWhole } = await import("../io/files/write.js");
  const { terminalLine, withProgress } = await import("../io/progress.js");
  const { describeProgress } = await import("../tuning/search/run.js");
  const { tuneJob } = await import("../tuning/search/tune.js");
  const { describeTuning, tuningJson } = await import("./tune-output.js");

  const { out, outFormat, objective, effort, seconds, seed } = flags;
  const placed = await jobFrom(flags);
  checkWritable(out);
  const search = async (signal: AbortSignal): Promise<Tuning> => {
    const tuning = await withProgress(terminalLine(), (say) => {
      const onProgress = (now: SearchProgress): void => say(describeProgress(now, objective));
      return tuneJob(placed, { objective, effort, seconds, seed, signal, onProgress }, outFormat);
    });
    await writeWhole(out, tuning.mapFile);
    return tuning;
  };
  const tuning = await stoppable(search, ["SIGINT"]);
  await writeOut([flags.format === "json" ? tuningJson(tuning) : describeTuning(tuning, out)]);
}
