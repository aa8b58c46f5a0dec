import { atPlace, FleetlensError, quote, type Place } from "../../core/error";
import { countOf } from "../../core/format";
import { readTimeText, type TimeSpelling } from "../../core/time/option";
import type { Line, TextFile } from "../topology/formats/text-file";
import { interruptionIn } from "../topology/formats/tool-messages";

const COMMAND = /(?:^|[$#%>+] )(?:sudo )?(?:\S*\/)?(?:ibqueryerrors|perfquery|date)(?: |$)/;
const PROMPT = /[$#%>]$/;
const COMPLAINTS_SHOWN = 3;

export interface ToolLine extends Line {
  /** It came from standard error. */
  readonly isComplaint: boolean;
}

/**
 * The lines of an InfiniBand tool's output. With `2>&1` a warning may land in the middle of another
 * line, since only standard output is buffered, and that line is put together again.
 */
export function* toolLines({ name: file, text }: TextFile): Generator<ToolLine> {
  let interrupted = "";
  for (const [index, raw] of text.split("\n").entries()) {
    const place = { file, line: index + 1 };
    const start = interruptionIn(raw);
    if (start >= 0) {
      interrupted += raw.slice(0, start);
      yield { text: raw.slice(start).trim(), place, isComplaint: true };
      continue;
    }
    const line = (interrupted + raw).trim();
    interrupted = "";
    if (line !== "") yield { text: line, place, isComplaint: false };
  }
}

/** The time on a line between outputs. A comment or a pasted prompt has none, and all else is refused. */
export function timeOn({ text, place }: Line, spelling: TimeSpelling): number | undefined {
  const bare = text.replace(/^[#=*\s-]+|[#=*\s-]{1,200}$/g, "");
  let time = readTimeText(bare, spelling);
  // Several zones go by names such as CST, so there the option decides.
  if (Number.isNaN(time) && spelling.timeZone !== undefined) {
    time = readTimeText(bare.replace(/ [A-Z]{3,4}(?= \d{4}$|$)/, ""), spelling);
  }
  if (!Number.isNaN(time)) return time;
  if (bare === "" || text.startsWith("#") || COMMAND.test(text) || PROMPT.test(text))
    return undefined;
  if (!/\d:\d\d/.test(text)) refuseLine(`${quote(text)} is not a counter or a time.`, place);
  throw new FleetlensError(
    `The zone or the date of ${quote(text)} is not clear. Give the option timeZone or dateOrder, ` +
      'or write times with "date -Is".',
    place,
  );
}

export function refuseLine(cause: string, place: Place): never {
  throw new FleetlensError(`${cause} Correct or remove the line.`, place);
}

/** Why a tool gave no output, if its last words were saved. */
export function lastComplaint(file: TextFile): string | undefined {
  const last = [...toolLines({ ...file, text: file.text.slice(-2000) })].at(-1);
  return last?.isComplaint ? last.text : undefined;
}

export function complaintNotes(tool: string, complaints: readonly string[]): string[] {
  const notes = complaints
    .slice(0, COMPLAINTS_SHOWN)
    .map((line) => `${tool} reported ${quote(line.replace(/^ibwarn: \[\d+\] /, ""))}.`);
  const rest = complaints.length - COMPLAINTS_SHOWN;
  return rest > 0 ? [...notes, `${tool} gave ${countOf(rest, "more warning")}.`] : notes;
}

/** A total that has lost its last digits would pass for one that was reset. */
export function cutNotes({ name, text }: TextFile): string[] {
  if (!/\d$/.test(text.slice(-1))) return [];
  return [atPlace({ file: name }, "The last line has no end, so the file may be cut short.")];
}
