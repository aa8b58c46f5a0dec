import { InvalidArgumentError, Option, type Command } from "commander";
import { FleetlensError, quote } from "../core/error";
import type { Run } from "../fleet/runs/run";
import { DEFAULT_SECONDS, ENGINES, type EngineName } from "../io/measure/options";
import { parseNumber } from "./flag-values";
import { addSlurmFlags, measureBySlurm, refuseSlurmFlags, type SlurmFlags } from "./measure-slurm";
import { FAULT_FOUND } from "./status";
import { stoppable } from "./stoppable";
import { linesOf, warn } from "./text";
import { writeOut, writeOutSurely } from "./write-out";

export interface MeasureFlags extends SlurmFlags {
  readonly seconds?: number;
  readonly engine?: EngineName;
  readonly out?: string;
  readonly node?: string;
  readonly cluster?: string;
  readonly tag?: Readonly<Record<string, string>>;
  readonly label?: string;
  readonly failOn?: "failure";
}

export function addMeasureCommand(program: Command): void {
  const command = program
    .command("measure")
    .description("measure the speed, frequency, temperature and power of this node, or of all")
    .usage("[options] [-- command...]")
    .argument("[command...]", "your own benchmark, to run in place of the built-in loads")
    .option(
      "--seconds <n>",
      `how long to load the cores (default: ${DEFAULT_SECONDS})`,
      parseNumber,
    )
    .addOption(
      new Option("--engine <name>", "what multiplies the matrices (default: auto)").choices(
        ENGINES,
      ),
    )
    .option("--out <dir>", "write a new file in this folder, and not CSV on standard output")
    .option("--node <name>", "the node's name (default: Slurm's, or the short host name)")
    .option("--cluster <name>", "the cluster's name (default: none)")
    .option("--tag <name=value>", "one more tag to record; may be repeated", parseTag)
    .option("--label <name>", "the name of a command's series (default: the command)")
    .addOption(new Option("--fail-on <what>", "exit with 1 if the run failed").choices(["failure"]))
    .hook("preAction", refuseStrayWords)
    .action(measure);
  addSlurmFlags(command);
}

/** The second word of `--tag note=after reboot` must not be run on every node. */
function refuseStrayWords({ args, parent }: Command): void {
  // commander drops the `--`, and its types leave out the words as they were typed.
  const { rawArgs } = parent as Command & { rawArgs: string[] };
  const words = rawArgs.includes("--") ? rawArgs.length - rawArgs.indexOf("--") - 1 : 0;
  if (args.length <= words) return;
  throw new FleetlensError(
    `${quote(args[0])} belongs to no flag. Put a value with spaces in quotes, and a command to run after --.`,
  );
}

function parseTag(text: string, earlier: MeasureFlags["tag"] = {}): MeasureFlags["tag"] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Write NAME=VALUE, as in rack=r12.");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError("That tag is given twice.");
  return { ...earlier, [name]: value };
}

async function measure(command: string[], flags: MeasureFlags): Promise<void> {
  if (flags.slurm) return measureBySlurm(command, flags);
  refuseSlurmFlags(flags);
  const { seconds, engine, out, node, cluster, tag: tags, label } = flags;
  const { checkMeasureOptions } = await import("../io/measure/options.js");
  const { measureNode } = await import("../io/measure/measure-node.js");
  const { runsAsCsv } = await import("../fleet/runs/rows.js");
  const { prepareRunFolder, saveRun } = await import("../io/fleet/save-run.js");
  let isInLine = false as boolean;
  const options = {
    ...{ seconds, engine, node, cluster, tags, label },
    command: command.length > 0 ? command : undefined,
    // Standard output is kept for the CSV.
    onOutput(text: string) {
      process.stderr.write(text);
      isInLine = !text.endsWith("\n");
    },
  };
  checkMeasureOptions(options);
  if (out !== undefined) prepareRunFolder(out);

  // Cron mails whatever is printed, so only a person sees progress.
  const say = process.stderr.isTTY ? console.error : undefined;
  const run = await stoppable((signal) =>
    measureNode({ ...options, signal }, { say, stdin: "inherit" }),
  );
  if (isInLine) console.error();
  const failures = failuresOf(run);
  for (const warning of [...failures, ...run.notes]) warn(warning);
  if (out === undefined) await writeOutSurely(runsAsCsv([run]));
  else {
    const file = await saveRun(out, run).catch(async (error: unknown) => {
      // The run may have taken hours.
      await writeOutSurely(runsAsCsv([run]));
      throw error;
    });
    await writeOut([linesOf([file])]);
  }
  if (flags.failOn && failures.length > 0) process.exitCode = FAULT_FOUND;
}

function failuresOf({ node, readings }: Run): string[] {
  const failures = readings.flatMap(({ failure }) => failure ?? []);
  return [...new Set(failures)].map((failure) => `The run on ${node} failed. ${failure}`);
}
