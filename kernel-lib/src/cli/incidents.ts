import { Option, type Command } from "commander";
import type { History, Subjects } from "../fleet/history/history";
import type { Dismissal } from "../fleet/incidents/dismissals";
import type { Incident } from "../fleet/incidents/incident";
import type { Survey } from "../fleet/incidents/survey";
import { addSubjectFlags, historiesOf } from "./histories";
import { addReadFlags, type ReadFlags } from "./read-flags";
import { addSiteFlags, siteFrom, type SiteFlags } from "./site-flags";
import { addSourceFlags, type SourceFlags } from "./source-flags";
import { printable } from "./text";
import { writeOut } from "./write-out";

interface IncidentFlags extends ReadFlags, SourceFlags, SiteFlags, Subjects {
  readonly dismissed?: string;
  readonly writeLogs?: string;
  readonly all?: true;
  readonly format?: "json";
}

export function addIncidentsCommand(program: Command): void {
  const command = program
    .command("incidents")
    .description("find what changed, when and on which nodes, with no log");
  addSubjectFlags(command);
  addSiteFlags(command, "incident")
    .option("--dismissed <file>", "set aside the incidents that triage dismissed in this file")
    .option("--write-logs <dir>", "write the suggested logs there, as new files")
    .option("--all", "list every incident, not only the first of each group")
    .addOption(new Option("--format <format>", "every field, not a summary").choices(["json"]));
  addReadFlags(addSourceFlags(command)).action(incidents);
}

async function incidents(files: string[], flags: IncidentFlags): Promise<void> {
  const { surveyOf } = await import("../fleet/incidents/survey.js");
  const { describeSurvey, surveyJson } = await import("./incidents-summary.js");
  // A mistyped path is refused before the long read.
  const placeOf = await placesFrom(flags);
  const dismissals = await dismissalsFrom(flags);
  const survey = await surveyOf(historiesOf(files, flags), { metrics: flags.metrics }, dismissals);
  const text = flags.format
    ? surveyJson(survey, placeOf)
    : describeSurvey(survey, placeOf, flags.all);
  if (flags.writeLogs !== undefined) await writeLogs(flags.writeLogs, survey, flags);
  await writeOut([text]);
}

async function placesFrom(flags: IncidentFlags): Promise<(one: Incident) => string | undefined> {
  const { locate } = await import("../diagnose/locate.js");
  const site = await siteFrom(flags);
  return (incident) => site && locate(incident, site)?.description;
}

async function dismissalsFrom({
  dismissed,
  timeZone,
  dateOrder,
  encoding,
}: IncidentFlags): Promise<((history: History) => Dismissal[]) | undefined> {
  if (dismissed === undefined) return undefined;
  const { readDismissals } = await import("../io/fleet/with-logs.js");
  return readDismissals(dismissed, { timeZone, dateOrder, encoding });
}

async function writeLogs(
  folder: string,
  { incidents, dismissed, synthetic }: Survey,
  { timeZone, encoding }: ReadFlags,
): Promise<void> {
  const { missingLogs } = await import("../fleet/incidents/suggest.js");
  const { writeLogFiles } = await import("../io/fleet/write-logs.js");
  const remedy = "Give --write-logs a new folder that you can write in.";
  const options = { timeZone, encoding, synthetic };
  const wanted = incidents.filter(({ id }) => !dismissed.has(id));
  const written = writeLogFiles(folder, missingLogs(wanted), options, remedy);
  for (const file of [written.changelog, written.outliers])
    console.error(`Wrote ${printable(file)}`);
}
