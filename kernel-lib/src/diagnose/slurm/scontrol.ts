import { FleetlensError, quote } from "../../core/error";
import type { TextFile } from "../../network/topology/formats/text-file";
import type { JobRow } from "./job-row";

/** A job's name is its owner's text, and may look like any field. */
const NAME = / JobName=(.*)(?=\s+UserId=\S*\(\d+\) GroupId=)| JobName=(\S*)/;

export const isScontrol = ({ text }: TextFile): boolean => /^\s*JobId=\d/m.test(text);

/** The output of `scontrol show job`, as paragraphs or with `--oneliner`. */
export function* scontrolRows({ name: file, text }: TextFile): Generator<JobRow> {
  let line = 1;
  for (const paragraph of text.split(/^(?=[ \t]*JobId=\d)/m)) {
    const place = { file, line };
    line += paragraph.split("\n").length - 1;
    const fields = ` ${paragraph.replace(NAME, "")}`;
    const field = (key: string): string | undefined =>
      new RegExp(String.raw`\s${key}=(\S*)`).exec(fields)?.[1];
    const [rawId, nodes] = [field("JobId"), field("NodeList")];
    if (rawId === undefined) continue;
    // More fields follow it, so one that ends the text may have lost its last characters.
    if (nodes === undefined || paragraph.endsWith(`NodeList=${nodes}`)) {
      const cause = `Job ${quote(rawId)} has no whole NodeList, so the output is cut short.`;
      throw new FleetlensError(`${cause} Run scontrol show job again.`, place);
    }
    const named = NAME.exec(paragraph);
    const partOf = (whole: string, mark: string, part: string): string | undefined =>
      field(whole) && `${field(whole)}${mark}${field(part)}`;
    yield {
      place,
      id:
        partOf("ArrayJobId", "_", "ArrayTaskId") ??
        partOf("HetJobId", "+", "HetJobOffset") ??
        rawId,
      rawId,
      nodes,
      name: (named?.at(1) ?? named?.at(2))?.trim(),
      user: field("UserId")?.replace(/\(\d+\)$/, ""),
      state: field("JobState"),
      start: field("StartTime"),
      end: field("EndTime"),
    };
  }
}
