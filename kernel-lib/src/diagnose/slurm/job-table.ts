import { FleetlensError, quote, type Place } from "../../core/error";
import { splitUnder } from "../../core/table/formats/sacct-lines";
import type { TextFile } from "../../network/topology/formats/text-file";
import { FORMS, type Field, type JobRow } from "./job-row";

/** The headings of squeue and of sacct. Of two for one field, the earlier counts. */
const HEADINGS: Readonly<Record<Field, readonly string[]>> = {
  id: ["jobid", "jobidraw"],
  rawId: ["jobidraw"],
  nodes: ["nodelist", "nodelist(reason)"],
  nodeCount: ["nnodes", "nodes"],
  name: ["jobname", "name"],
  user: ["user"],
  state: ["state", "st"],
  start: ["start", "start_time"],
  end: ["end", "end_time"],
  elapsed: ["elapsedraw", "elapsed"],
};

const HEADER = /(?:^|[\s|])jobid(?:raw)?(?:$|[\s|])/i;
/** A comment, the name that `--clusters` adds, the date of `squeue --long`, and standard error. */
const ASIDE = /^\s*(?:$|#|CLUSTER: |\w{3} \w{3} +\d+ \d\d:\d\d:\d\d |(?:squeue|sacct): )/;
/** Besides the name, these may hold a bar or a space. */
const FREE_TEXT = /comment|command|constraints|features|dir|submitline|extra|dependency/;
const IS_ROW = /^\s*\d/;
const STEP = /^\d[\d_+]*\./;
const WAITING = /[\s|](?:PD|PENDING)(?:[\s|]|$)/;

interface Table {
  readonly columns: readonly (readonly [Field, number])[];
  readonly width: number;
  /** The name's column, if no other could account for a line with too many cells. */
  readonly spillsAt?: number;
  split: (line: string) => string[];
}

/** The tables of squeue and sacct: aligned or with bars, and one or several after each other. */
export function* tableRows({ name: file, text }: TextFile): Generator<JobRow> {
  let table: Table | undefined;
  let headless: FleetlensError | undefined;
  for (const [index, line] of text.split("\n").entries()) {
    const place = { file, line: index + 1 };
    if (ASIDE.test(line) || STEP.test(line.trimStart())) continue;
    if (HEADER.test(line) && !IS_ROW.test(line)) table = tableOf(line, place);
    else if (!table) {
      const cause = `${quote(line.trim())} is not the heading of a table of jobs.`;
      headless ??= new FleetlensError(`${cause} ${FORMS}`, place);
      // A prompt or a title may stand above the heading, but no job may.
      if (IS_ROW.test(line)) throw headless;
    } else if (/^[\s-]+$/.test(line)) table.split = splitUnder(line);
    else {
      const row = rowOf(table, line, place);
      if (row && !STEP.test(row.id ?? "")) yield row;
    }
  }
  if (!table) throw headless ?? new FleetlensError(`The file is empty. ${FORMS}`, { file });
}

function tableOf(header: string, place: Place): Table {
  const split = header.includes("|")
    ? (line: string): string[] => line.split("|")
    : (line: string): string[] => line.match(/\([^]*\)\s*$|\S+/g) ?? [];
  const headings = split(header).map((heading) => heading.trim().toLowerCase());
  const columns = (Object.keys(HEADINGS) as Field[]).flatMap((field) => {
    const heading = HEADINGS[field].find((one) => headings.includes(one));
    return heading === undefined ? [] : [[field, headings.indexOf(heading)] as const];
  });
  if (!columns.some(([field]) => field === "nodes")) {
    throw new FleetlensError(`There is no NodeList column. ${FORMS}`, place);
  }
  const nameAt = columns.find(([field]) => field === "name")?.[1];
  const spillsAt = headings.some((heading) => FREE_TEXT.test(heading)) ? undefined : nameAt;
  return { columns, width: headings.length, spillsAt, split };
}

function rowOf(table: Table, line: string, place: Place): JobRow | undefined {
  const { columns, width, spillsAt, split } = table;
  const cells = split(line);
  // Slurm quotes nothing, so a name with a bar or a space in it spills into the next cells.
  if (cells.length > width && spillsAt !== undefined) {
    const spilt = cells.splice(spillsAt, cells.length - width + 1);
    cells.splice(spillsAt, 0, spilt.join(line.includes(spilt.join("|")) ? "|" : " "));
  }
  if (cells.length === width) {
    return {
      place,
      ...Object.fromEntries(columns.map(([field, at]) => [field, cells[at].trim()])),
    };
  }
  if (WAITING.test(line)) return undefined;
  const cause =
    cells.length < width
      ? `This line has ${cells.length} of the heading's ${width} columns, so it may be cut.`
      : `This line has more than the heading's ${width} columns, as when a comment holds a bar or a space.`;
  throw new FleetlensError(`${cause} ${FORMS}`, place);
}
