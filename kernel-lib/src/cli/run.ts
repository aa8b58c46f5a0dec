import { statSync } from "node:fs";
import path from "node:path";
import { InvalidArgumentError, type Command } from "commander";
import { FleetlensError, quote } from "../core/error";
import { stoppable } from "./stoppable";
import { linesOf } from "./text";
import { writeOut } from "./write-out";

interface RunFlags {
  readonly parameter?: string[];
  readonly out: string;
  readonly hideCode?: boolean;
  readonly timeout?: number;
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("execute a notebook, to a notebook or to a page whose views work offline")
    .argument("<notebook>", "the .ipynb file, which is left unchanged")
    .requiredOption("--out <file>", "the .ipynb or .html file to write")
    .option(
      "-p, --parameter <name=value>",
      "a value in place of one in the parameters cell; may be repeated",
      (text, earlier?: string[]) => [...(earlier ?? []), text],
    )
    .option("--hide-code", "leave the code out of a page, or fold it in a notebook")
    .option("--timeout <seconds>", "fail if a cell runs for longer (default: no limit)", seconds)
    .action(run);
}

function seconds(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of seconds, 1 or more.");
}

async function run(file: string, flags: RunFlags): Promise<void> {
  const { out, hideCode, timeout: timeoutSeconds } = flags;
  const options = { parameters: byName(flags.parameter), format: formatOf(out), hideCode };
  const { checkWritable, writeWhole } = await import("../io/files/write.js");
  checkWritable(out);
  if (isSameFile(file, out)) {
    throw new FleetlensError("This is the notebook itself. Give --out another file.", {
      file: out,
    });
  }
  const { runNotebook } = await import("../report/run-notebook.js");

  await stoppable(async (signal) => {
    try {
      await writeWhole(out, await runNotebook(file, { ...options, timeoutSeconds, signal }));
    } catch (error) {
      throw signal.aborted
        ? new FleetlensError("Stopped. No output was written.", { file })
        : error;
    }
  });
  await writeOut([linesOf([`Wrote ${out}`])]);
}

function byName(pairs: readonly string[] = []): Map<string, string> {
  const parameters = new Map<string, string>();
  for (const pair of pairs) {
    const name = /^[^=:/]+(?==)/.exec(pair)?.[0];
    if (name === undefined) throw new FleetlensError("-p takes NAME=VALUE, as in -p cluster=dahu.");
    if (parameters.has(name)) {
      throw new FleetlensError(`-p sets ${quote(name)} twice. For a list, write NAME=A,B.`);
    }
    parameters.set(name, pair.slice(name.length + 1));
  }
  return parameters;
}

function formatOf(out: string): "ipynb" | "html" {
  const format = path.extname(out).slice(1).toLowerCase();
  if (format === "ipynb" || format === "html") return format;
  throw new FleetlensError("Give --out a name that ends with .ipynb or .html.", { file: out });
}

function isSameFile(...files: [string, string]): boolean {
  try {
    const [first, second] = files.map((file) => statSync(file, { bigint: true }));
    return first.dev === second.dev && first.ino === second.ino;
  } catch {
    return false; // The output is new, or reading the notebook will say what is wrong.
  }
}
