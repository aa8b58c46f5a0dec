import { Option, type Command } from "commander";
import type { Incident } from "../fleet/incidents/incident";
import { parseNames } from "./flag-values";
import { historiesOf, teller } from "./histories";
import type { Survey } from "./incidents-summary";
import { addReadFlags, type ReadFlags } from "./read-flags";
import { addSourceFlags, type SourceFlags } from "./source-flags";
import { printable } from "./text";
import { writeOut } from "./write-out";

interface IncidentFlags extends ReadFlags, SourceFlags {
  readonly metric?: readonly string[];
  readonly cluster?: string;
  readonly topology?: string;
  readonly locations?: string;
  readonly writeLogs?: string;
  readonly all?: true;
  readonly format?: "json";
}

export function addIncidentsCommand(program: Command): void {
  const command = program
    .command("incidents")
    .description("find what changed, when and on which nodes, with no log")
    .option("--metric <names>", "only these metrics, as A,B", parseNames)
    .option("--cluster <name>", "only this cluster")
    .option("--topology <file>", "name the switch or rack that holds each incident")
    .addOption(
      new Option("--locations <file>", "the same, from a table of nodes").conflicts("topology"),
    )
    .option("--write-logs <dir>", "write the suggested logs there, as new files")
    .option("--all", "list every incident, not only the first of each group")
    .addOption(new Option("--format <format>", "every field, not a summary").choices(["json"]));
  addReadFlags(addSourceFlags(command)).action(incidents);
}

async function incidents(files: string[], flags: IncidentFlags): Promise<void> {
  const { describeSurvey, surveyJson } = await import("./incidents-summary.js");
  // A mistyped path is refused before the long read.
  const placeOf = await placesFrom(flags);
  const survey = await surveyOf(files, flags);
  const text = flags.format
    ? surveyJson(survey, placeOf)
    : describeSurvey(survey, placeOf, flags.all);
  if (flags.writeLogs !== undefined) await writeLogs(flags.writeLogs, survey, flags);
  await writeOut([text]);
}

async function surveyOf(files: string[], flags: IncidentFlags): Promise<Survey> {
  const { findIncidents } = await import("../fleet/incidents/find.js");
  const tell = teller();
  const latest = new Map<string, number>();
  const parts = [];
  for await (const history of await historiesOf(files, flags, flags.metric)) {
    for (const warning of history.warnings) tell("warning", warning);
    for (const { cluster, end } of history.series)
      latest.set(cluster, Math.max(latest.get(cluster) ?? -Infinity, history.time[end - 1]));
    parts.push(findIncidents(history, { metric: flags.metric }));
  }
  return {
    incidents: parts.flatMap((part) => part.incidents).sort((a, b) => b.impact - a.impact),
    oddOnes: parts
      .flatMap((part) => part.oddOnes)
      .sort((a, b) => Math.abs(b.sigmas) - Math.abs(a.sigmas)),
    synthetic: parts.some((part) => part.synthetic),
    latest,
  };
}

async function placesFrom(flags: IncidentFlags): Promise<(one: Incident) => string | undefined> {
  const { locate } = await import("../diagnose/locate.js");
  const { readLocations } = await import("../io/fleet/read-locations.js");
  const { readTopology } = await import("../io/network/read-topology.js");
  const { encoding } = flags;
  let site;
  if (flags.topology !== undefined) site = await readTopology(flags.topology, { encoding });
  else if (flags.locations !== undefined) site = await readLocations(flags.locations, { encoding });
  else return () => undefined;
  return (incident) => locate(incident, site)?.description;
}

async function writeLogs(
  folder: string,
  { incidents, synthetic }: Survey,
  { timeZone }: ReadFlags,
): Promise<void> {
  const { logCsv } = await import("../fleet/logs/rows.js");
  const { missingLogs } = await import("../fleet/incidents/suggest.js");
  const { changes, outliers } = missingLogs(incidents);
  const prefix = synthetic ? "synthetic-suggested" : "suggested";
  const { writeNewFiles } = await import("../io/files/write.js");
  const written = writeNewFiles(
    folder,
    {
      [`${prefix}-changelog.csv`]: logCsv("changelog", changes, { timeZone }),
      [`${prefix}-outliers.csv`]: logCsv("outliers", outliers, { timeZone }),
    },
    "Give --write-logs a new folder that you can write in.",
  );
  for (const file of written) console.error(`Wrote ${printable(file)}`);
}
