import { Option, type Command } from "commander";
import { DEFAULTS, resolveSettings, type DetectOptions } from "../detect/settings";
import { parseNames, parseNumber } from "./flag-values";
import { addReadFlags, readOptionsFrom, type ReadFlags } from "./read-flags";
import { addTestFlags, testOptionsFrom } from "./test-flags";
import { printable } from "./text";
import { writeOut } from "./write-out";

interface CheckFlags extends ReadFlags, DetectOptions {
  readonly format?: "csv" | "json";
  readonly failOnAnomaly?: true;
}

const ANOMALY_FOUND = 1;

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("test each measurement against the earlier ones of its series")
    .argument("<file...>", "measurements: files, URLs, or - for standard input")
    .requiredOption("--metric <names>", "one metric, or A,B to test several jointly", parseNames)
    .option("--cluster <name>", "only this cluster")
    .option("--window <r>", "measurements averaged; 5 is long-term", parseNumber, DEFAULTS.window);
  addTestFlags(command)
    .addOption(
      new Option("--format <format>", "a row per measurement, not a summary").choices([
        "csv",
        "json",
      ]),
    )
    .option("--fail-on-anomaly", "exit with 1 if the latest measurement of a series is abnormal");
  addReadFlags(command).action(check);
}

async function check(files: string[], flags: CheckFlags): Promise<void> {
  const { readHistory } = await import("../sources/read-history.js");
  const { detect } = await import("../detect/detect.js");
  const { describeResult } = await import("./check-summary.js");
  const { csvLines, jsonLines } = await import("./check-rows.js");

  const options = { ...testOptionsFrom(flags), metric: flags.metric, cluster: flags.cluster };
  // A mistyped flag is refused before the long read.
  resolveSettings(options);
  const history = await readHistory(files, readOptionsFrom(flags));
  for (const warning of history.warnings) console.error(`warning: ${printable(warning)}`);
  const result = detect(history, options);

  // Set first, so that it holds even if the reader of our output leaves early.
  if (flags.failOnAnomaly && result.rows({ latest: true, abnormal: true }).length > 0) {
    process.exitCode = ANOMALY_FOUND;
  }
  if (flags.format === undefined) return writeOut([describeResult(result)]);
  if (history.synthetic) console.error("note: Synthetic data.");
  for (const note of result.summary().notes) console.error(`note: ${printable(note)}`);
  await writeOut(flags.format === "csv" ? csvLines(result) : jsonLines(result));
}
