// Lines that need no header, as ReFrame 3 writes them: one figure each, as `name=value`.

import type { ColumnUse } from "../../table";
import { isInfo, runOf, stated, type Run } from "./run";

export const LABELLED_USES: readonly ColumnUse[] = [
  { name: "first field", use: "time" },
  { name: "test on system:partition using environment", use: "series key" },
  { name: "jobid=", use: "jobid" },
  { name: "name=value", use: "metric" },
];

const VERSION = /^reframe \d/;
/** The labels that sites give to fields that are no figure. */
const ATTRIBUTE =
  /^(?:num_(?:tasks|cpus|gpus|nodes)\w*|(?:job_)?nodelist|result|modules|tags|units?)=/;
/** EPCC's `[time] info: name=value (ref=…;l=…;u=…)) unit`. */
const SENTENCE = /^\[([^\]]+)\] (.+?): ([^:]+=\S*) \((ref=[^()]*)\)+ ?(.*)$/;

/** The fields of such a line, in the usual order; undefined for any other line. */
export function labelledFields(line: string): string[] | undefined {
  if (!line.includes("ref=")) return undefined;
  const sentence = line.length < 2000 ? SENTENCE.exec(line) : null;
  const fields = (sentence?.slice(1) ?? line.split("|")).map((field) => field.trim());
  const isReframe = VERSION.test(fields.at(1) ?? "") || fields.some(isInfo);
  return isReframe && fields.some((field) => field.startsWith("ref=")) ? fields : undefined;
}

/** Sites add fields, and put the unit before or after the reference, so fields go by their look. */
export function parseLabelled(fields: readonly string[]): Run | string {
  const reference = fields.findIndex((field) => field.startsWith("ref="));
  const infoStart = VERSION.test(fields[1]) ? 2 : 1;
  // A bar in the test's parameters spreads its name over several fields.
  const infoEnd = Math.max(fields.findIndex(isInfo), infoStart) + 1;
  const pairs = [...fields.keys()]
    .slice(infoEnd, reference)
    .filter((at) => fields[at].includes("=") && !/^(?:jobid)?=/.test(fields[at]));
  const figure = pairs.findLast((at) => !ATTRIBUTE.test(fields[at])) ?? pairs.at(-1);
  if (figure === undefined) return NOT_LABELLED;

  const labelled = (label: RegExp): string | undefined =>
    fields.find((field, at) => at !== figure && label.test(field))?.replace(label, "");
  const isUnitFirst = figure + 1 < reference && !fields[figure + 1].includes("=");
  const unit = labelled(/^(?:perf_)?units?=/) ?? fields.at(1 + (isUnitFirst ? figure : reference));
  const attributes = new Map([
    ["job_completion_time", fields[0]],
    ["info", fields.slice(infoStart, infoEnd).join("|")],
    ["jobid", labelled(/^jobid=/)],
    ["job_nodelist", labelled(/^(?:job_)?nodelist=/)],
    // Version 3 logs a figure before it is judged. Later ones can add the result to such a line.
    ["result", fields.some((field) => /^(?:result=)?fail$/.test(field)) ? "fail" : ""],
  ]);
  const equals = fields[figure].lastIndexOf("=");
  const [name, value] = [fields[figure].slice(0, equals), fields[figure].slice(equals + 1)];
  return runOf(
    (attribute) => stated(attributes.get(attribute)),
    [{ name: stated(name), value: stated(value), unit: stated(unit) }],
  );
}

export const NOT_LABELLED = "The line is not like time|reframe 3.x|test|jobid=…|name=value|ref=….";
