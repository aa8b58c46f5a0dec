import { Option, type Command } from "commander";
import { DEFAULTS, resolveSettings, type DetectOptions } from "../detect/settings";
import type { History } from "../history/history";
import type { Findings } from "./check-findings";
import { parseNames, parseNumber } from "./flag-values";
import { addReadFlags, readOptionsFrom, type ReadFlags } from "./read-flags";
import { addSourceFlags, sourceFrom, type SourceFlags } from "./source-flags";
import { addTestFlags, testOptionsFrom } from "./test-flags";
import { printable } from "./text";
import { writeOut } from "./write-out";

interface CheckFlags extends ReadFlags, SourceFlags, DetectOptions {
  readonly format?: "csv" | "json";
  readonly failOnAnomaly?: true;
}

const ANOMALY_FOUND = 1;

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("test each measurement against the earlier ones of its series")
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
  addReadFlags(addSourceFlags(command)).action(check);
}

async function check(files: string[], flags: CheckFlags): Promise<void> {
  const { detect } = await import("../detect/detect.js");
  const { findingsOf, mergeFindings } = await import("./check-findings.js");
  const { describeFindings } = await import("./check-summary.js");
  const { csvWriter, jsonWriter } = await import("./check-rows.js");

  const options = { ...testOptionsFrom(flags), metric: flags.metric };
  // A mistyped flag is refused before the long read.
  const { metrics } = resolveSettings(options);
  const writer = flags.format && (flags.format === "csv" ? csvWriter() : jsonWriter());
  const tell = teller();
  const checkOne = async (history: History): Promise<Findings> => {
    for (const warning of history.warnings) tell("warning", warning);
    const result = detect(history, options);
    const findings = findingsOf(result);
    // Set first, so that it holds even if the reader of our output leaves early.
    if (flags.failOnAnomaly && findings.abnormal.length > 0) process.exitCode = ANOMALY_FOUND;
    if (writer && history.synthetic) tell("note", "Synthetic data.");
    if (writer) await writeOut(writer.lines(result));
    return findings;
  };

  const parts: Findings[] = [];
  for await (const history of await historiesOf(files, flags, metrics))
    parts.push(await checkOne(history));
  const findings = parts.reduce(mergeFindings);
  if (writer) for (const note of findings.summary.notes) tell("note", note);
  await writeOut([writer ? writer.end : describeFindings(findings)]);
}

/** One history, or one for each cluster of an archive that may not fit in memory. */
async function historiesOf(
  files: readonly string[],
  flags: CheckFlags,
  metrics: readonly string[],
): Promise<AsyncIterable<History> | History[]> {
  const { readHistory } = await import("../sources/read-history.js");
  const { isArchive, readClusters } = await import("../sources/read-clusters.js");
  const source = sourceFrom(files, flags);
  const { cluster, since, until } = flags;
  const options = { ...readOptionsFrom(flags), cluster, metrics, since, until };
  return (await isArchive(source, options))
    ? readClusters(source, options)
    : [await readHistory(source, options)];
}

/** Says each thing once, however many clusters it is true of. */
function teller(): (kind: "warning" | "note", message: string) => void {
  const told = new Set<string>();
  return (kind, message) => {
    if (!told.has(message)) console.error(`${kind}: ${printable(message)}`);
    told.add(message);
  };
}
