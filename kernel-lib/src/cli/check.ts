import { Option, type Command } from "commander";
import { refuseAllClear } from "../core/table/bad-rows";
import type { Alert } from "../fleet/alerts/alert";
import type { CheckFindings } from "../fleet/detect/findings";
import { DEFAULTS, resolveSettings, type TestSettings } from "../fleet/detect/settings";
import type { History, Subjects } from "../fleet/history/history";
import { parseNames, parseNumber } from "./flag-values";
import { clustersFlag, comesInParts, historiesOf, teller } from "./histories";
import { addReadFlags, type ReadFlags } from "./read-flags";
import { addSourceFlags, type SourceFlags } from "./source-flags";
import { FAULT_FOUND } from "./status";
import { addTestFlags, testOptionsFrom } from "./test-flags";
import { writeOut, writeOutAtEnd, type Print } from "./write-out";

interface CheckFlags extends ReadFlags, SourceFlags, Subjects, Partial<TestSettings> {
  readonly format?: "csv" | "json";
  readonly suggestedLogs?: true;
  readonly failOnAnomaly?: true;
}

/** Alerts take several times as long as the test, so for more measurements they are only advised. */
const MOST_REPLAYED = 250_000;

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("test each measurement against the earlier ones of its series")
    .requiredOption(
      "--metric, --metrics <names>",
      "one metric, or A,B for one joint test of several",
      parseNames,
    )
    .option("--cluster <name>", "only this cluster")
    .addOption(clustersFlag())
    .option("--window <r>", "measurements averaged; 5 is long-term", parseNumber, DEFAULTS.window);
  addTestFlags(command)
    .addOption(
      new Option("--format <format>", "a row per measurement, not a summary").choices([
        "csv",
        "json",
      ]),
    )
    .option(
      "--fail-on-anomaly",
      "exit with 1 if a series that still runs is abnormal in its latest run",
    );
  addReadFlags(addSourceFlags(command)).action(check);
}

async function check(files: string[], flags: CheckFlags): Promise<void> {
  // A mistyped flag is refused before the long read.
  resolveSettings({ ...testOptionsFrom(flags), metrics: flags.metrics });
  let findings: CheckFindings | undefined;
  const work = async (print: Print): Promise<void> => {
    findings = await checkTo(print, files, flags);
  };
  await (flags.format && (await comesInParts(files, flags)) ? writeOutAtEnd(work) : work(writeOut));
  if (flags.failOnAnomaly && findings?.abnormal.length === 0)
    refuseAllClear(findings.unread, "--fail-on-anomaly");
}

async function checkTo(print: Print, files: string[], flags: CheckFlags): Promise<CheckFindings> {
  const { detect } = await import("../fleet/detect/detect.js");
  const suggest = flags.suggestedLogs && (await import("../fleet/incidents/suggest.js"));
  const { findingsOf, mergeFindings } = await import("../fleet/detect/findings.js");
  const { describeFindings, notesBesideRows } = await import("./check-summary.js");
  const { csvWriter, jsonWriter } = await import("./check-rows.js");

  const options = { ...testOptionsFrom(flags), metrics: flags.metrics };
  const { metrics } = resolveSettings(options);
  const writer = flags.format && (flags.format === "csv" ? csvWriter() : jsonWriter());
  const tell = teller();
  const faults: Alert[] = [];
  const checkOne = async (history: History): Promise<CheckFindings> => {
    const logged = suggest
      ? suggest.withSuggestedLogs(history, { metric: metrics, sdFloor: flags.sdFloor })
      : history;
    if (flags.suggestedLogs) tell("note", "Suggested logs look back over the whole history.");
    const result = detect(logged, options);
    const findings = findingsOf(result);
    if (flags.failOnAnomaly && findings.abnormal.length > 0) process.exitCode = FAULT_FOUND;
    if (writer && history.synthetic) tell("note", "Synthetic data.");
    if (writer) await print(writer.lines(result));
    else if (findings.summary.doubts.length > 0 && history.length <= MOST_REPLAYED)
      faults.push(...(await openFaults(logged, metrics)));
    return findings;
  };

  const parts: CheckFindings[] = [];
  for await (const history of historiesOf(files, flags)) parts.push(await checkOne(history));
  const findings = parts.reduce(mergeFindings);
  if (writer) for (const note of notesBesideRows(findings)) tell("note", note);
  await print([writer ? writer.end : describeFindings(findings, faults)]);
  return findings;
}

/** Most checks need no alerts, so the engine is loaded only here. */
async function openFaults(history: History, metrics: readonly string[]): Promise<Alert[]> {
  const { findAlerts } = await import("../fleet/alerts/find.js");
  return findAlerts(history, { metrics }).open.filter(({ severity }) => severity === "fault");
}
