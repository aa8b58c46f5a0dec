import { groups } from "d3-array";
import { countOf } from "../core/format";
import { compressHostlist } from "../core/hostlist";
import type { JobDiagnosis, ScheduledJob, Suspect } from "../diagnose/job/diagnosis";
import { describePeriod } from "../diagnose/job/inquiry";
import { describeSuspect } from "../diagnose/job/summary";
import { describeNodes } from "../fleet/account/wording";
import { printable } from "./text";

/** Of each kind, so that a rack of slow nodes hides no cable. */
const SUSPECTS_SHOWN = 10;

export function jobText(
  diagnosis: JobDiagnosis,
  { format, all }: { readonly format?: "json" | "hostlist"; readonly all?: boolean },
): string {
  const { job, summary, suspects, exclude, checked, notes, synthetic } = diagnosis;
  if (format === "json") return `${JSON.stringify(diagnosis, null, 2)}\n`;
  if (format === "hostlist") return exclude && `${exclude}\n`;
  // Nodes with the same evidence, as from an alert of the whole cluster, are told together.
  const entries = groups(suspects, (suspect) =>
    suspect.kind === "node" ? suspect.evidence.join() : suspect,
  ).map(([, alike]) => alike);
  const hidden = new Set(
    groups(all ? [] : entries, ([{ kind }]) => kind).flatMap(([, some]) =>
      some.slice(SUSPECTS_SHOWN),
    ),
  );
  const more = [...hidden].flat().length;
  const paragraphs = [
    [headingOf(job), ...(synthetic ? ["The data is synthetic."] : []), summary],
    ...entries.map((alike, index) => (hidden.has(alike) ? [] : entryOf(alike, index))),
    more > 0 ? [`And ${countOf(more, "more suspect")}, which --all lists.`] : [],
    exclude ? [`For the next run: sbatch --exclude='${exclude}'`] : [],
    [
      ...(suspects.length > 0 && checked.length > 0 ? [`Checked: ${checked.join("; ")}.`] : []),
      ...notes.map((note) => `Note: ${note}`),
    ],
  ];
  const texts = paragraphs.map((lines) => lines.map(printable).join("\n"));
  return `${texts.filter(Boolean).join("\n\n")}\n`;
}

function headingOf({ id, name, nodes, start, end }: ScheduledJob): string {
  const title = id === "" ? "A job" : `Job ${id}${name === undefined ? "" : ` (${name})`}`;
  const hostlist = compressHostlist(nodes);
  const where = hostlist.length <= 60 ? hostlist : countOf(nodes.length, "node");
  return `${title} on ${where}${start ? `, ${describePeriod(start, end)}` : ""}.`;
}

function entryOf(alike: readonly Suspect[], index: number): string[] {
  const [suspect] = alike;
  const nodes = alike.flatMap((one) => (one.kind === "node" ? one.node : []));
  const who = nodes.length > 0 ? describeNodes({ nodes }) : describeSuspect(suspect);
  const kinds = suspect.kind === "link" ? suspect.findings.map(({ kind }) => kind) : [];
  const labels = [suspect.severity, ...kinds, ...(suspect.modelled ? ["on modelled paths"] : [])];
  const number = `${index + 1}. `;
  return [
    `${number}${who} (${labels.join(", ")})`,
    ...[...suspect.evidence, `Try: ${suspect.remedy}`].map(
      (line) => " ".repeat(number.length) + line,
    ),
  ];
}
