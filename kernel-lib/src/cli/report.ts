import type { Command } from "commander";
import { LONG_TERM_WINDOW } from "../fleet/detect/settings";
import type { ReportOptions } from "../report/options";
import { leastChangeFlag } from "./alerts";
import { parseNames, parseNumber } from "./flag-values";
import { addReadFlags, readOptionsFrom, type ReadFlags } from "./read-flags";
import { addSourceFlags, sourceFrom, type SourceFlags } from "./source-flags";
import { addTestFlags, testOptionsFrom, type TestFlags } from "./test-flags";
import { printable, warn } from "./text";
import { writeOut } from "./write-out";

interface ReportFlags
  extends
    ReadFlags,
    SourceFlags,
    TestFlags,
    Pick<ReportOptions, "out" | "singleFile" | "title" | "topology" | "suggestedLogs">,
    Pick<ReportOptions, "metrics" | "clusters" | "state" | "leastChange"> {}

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .description("write a static site that says whether anything is wrong")
    .requiredOption("--out <dir>", "the folder to write in")
    .option("--single-file", "one HTML file to mail; --out may then be NAME.html")
    .option("--topology <file>", "add a 3D view of the nodes, coloured by score")
    .option("--title <text>", "the heading of the front page")
    .option("--metric, --metrics <names>", "only these metrics, as A,B", parseNames)
    .option("--cluster, --clusters <names>", "only these clusters, as A,B", parseNames)
    .option("--state <file>", "show the acknowledgements in this state of fleetlens alerts")
    .addOption(leastChangeFlag())
    .option("--window <r>", "measurements in a long-term mean", parseNumber, LONG_TERM_WINDOW);
  addReadFlags(addSourceFlags(addTestFlags(command))).action(report);
}

async function report(files: string[], flags: ReportFlags): Promise<void> {
  const { writeReport } = await import("../report/write-report.js");
  const { out, singleFile, title, topology, metrics, clusters, state, leastChange } = flags;
  const { index, summary, warnings } = await writeReport(sourceFrom(files, flags), {
    ...readOptionsFrom(flags),
    ...testOptionsFrom(flags),
    suggestedLogs: flags.suggestedLogs,
    since: flags.since,
    until: flags.until,
    ...{ out, singleFile, title, topology, metrics, clusters, state, leastChange },
  });
  for (const warning of warnings) warn(warning);
  await writeOut([`${printable(summary)}\n${printable(index)}\n`]);
}
