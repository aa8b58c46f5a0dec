import { FleetlensError } from "../../error";
import { countOf } from "../../format";
import { placeInFile } from "../records";
import type { Layout, Table } from "../table";
import type { TableBuilder } from "../table-builder";
import { lineByLine } from "./lines";
import { stateIn } from "./sacct-fields";
import { idOf, isStep, JobList, SAVE_AGAIN, type Fields, type JobRecord } from "./sacct-jobs";
import { headingIn, splitAt, splitUnder, type Heading } from "./sacct-lines";
import { tableOfJobs } from "./sacct-table";
import type { FormatOptions, ToolFormat } from "./tool-format";

const LINES_SEARCHED = 20;
/** An empty row, a comment, or what sacct wrote to standard error. */
const ASIDE = /^(?:[\s,;|"]*$|\s*#|sacct: )/;
const RULE = /^ *-[ -]*$/;
const JOB_LINE = /^\d+(?:[_+]\S+?)?(?:\|| {2})/;

/** The text that Slurm's sacct prints: aligned, or with any delimiter. */
export const sacctText: ToolFormat = {
  recognises: (start, { columns, sheetWord }) => {
    // A list of jobs that is given as a log is an ordinary table.
    if (sheetWord !== undefined) return false;
    // Whoever names the columns of a table that is not spelt as sacct's has a table of their own.
    const inAnyCase = Object.keys(columns ?? {}).length === 0;
    const lines = start.split("\n", LINES_SEARCHED);
    return lines.some((line) => headingIn(line, inAnyCase)) || isHeadless(start);
  },
  open(file, layout, options) {
    const reader = new SacctReader(file, layout, options);
    return lineByLine(
      file,
      (...line) => reader.take(...line),
      () => reader.finish(),
    );
  },
};

function isHeadless(start: string): boolean {
  const [line] = start.split("\n", 1);
  const hasState = (): boolean => line.split(/[| ]+/).some(stateIn);
  return JOB_LINE.test(line) && (hasState() || /^[\d_+]+\.(?:batch|extern)[| ]/m.test(start));
}

class SacctReader {
  private line = 0;
  private heading?: Heading;
  private columns = new Map<string, number>();
  private splitAligned = (line: string): string[] => line.trim().split(/ +/);
  private ruleLength = 0;
  private readonly fields = new Set<string>();
  private readonly list: JobList;
  private job?: JobRecord;
  private readonly faults: ((builder: TableBuilder) => void)[] = [];

  constructor(
    private readonly file: string,
    private readonly layout: Layout,
    private readonly options: FormatOptions,
  ) {
    this.list = new JobList(options);
  }

  finish(): Table {
    this.endJob();
    const { file, heading, list, faults } = this;
    if (!heading) {
      const cause = "This looks like the output of sacct --noheader, whose columns could be any.";
      throw new FleetlensError(`${cause} ${SAVE_AGAIN}`, { file });
    }
    const accounts = {
      ...{ file, list, fields: [...this.fields], placeAt: placeInFile(file) },
      origin: { format: "sacct", ...(heading.separator && { separator: heading.separator }) },
      onBuilder: (builder: TableBuilder) => faults.forEach((tell) => tell(builder)),
    };
    return tableOfJobs(accounts, this.layout, this.options);
  }

  take(text: string, line: number, isEnded: boolean): void {
    this.line = line;
    // Exports joined with `cat` bring a new heading part of the way down.
    const next = headingIn(text);
    if (next) return this.startTable(next);
    const { heading, columns } = this;
    if (!heading || ASIDE.test(text)) return;
    if (RULE.test(text)) {
      this.splitAligned = splitUnder(text);
      this.ruleLength = text.length;
      return;
    }
    const { separator } = heading;
    // An editor may have taken the spaces off the end of a line, and with them its empty cells.
    const cells = separator
      ? splitAt(separator, text, heading)
      : this.splitAligned(isEnded ? text.padEnd(this.ruleLength) : text);
    const width = heading.fields.length;
    if (!isEnded && cells.length < width) {
      this.faults.push((builder) => builder.leaveOutCutLine(line));
    } else if (cells.length !== width) {
      const why = cells.length > width ? ", and it is unclear which text holds the separator" : "";
      this.reject(`The line has ${countOf(cells.length, "cell")} for ${width} columns${why}.`);
    } else {
      if (!isEnded) this.faults.push((builder) => builder.warn(UNENDED, line));
      this.add((field) => cells[columns.get(field) ?? width]?.trim());
    }
  }

  private startTable(heading: Heading): void {
    this.heading = heading;
    this.columns = new Map(heading.fields.map((field, column) => [field, column]));
    for (const field of heading.fields) this.fields.add(field);
    this.endJob();
  }

  private endJob(): void {
    if (this.job) this.list.add(this.job);
    this.job = undefined;
  }

  /** A step follows its job. */
  private add(fields: Fields): void {
    const isOfJob = isStep(fields);
    if (isOfJob === undefined)
      return this.reject("The JobID is cut short, so this could be a job or a step.");
    if (!isOfJob) {
      this.endJob();
      this.job = { position: this.line, fields, steps: [] };
    } else if (this.job && isStepOf(this.job, fields)) this.job.steps.push(fields);
    else this.reject("This step does not follow its job.");
  }

  private reject(cause: string): void {
    const { line } = this;
    this.faults.push((builder) => builder.reject(`${cause} ${SAVE_AGAIN}`, line));
  }
}

const UNENDED = "The last line has no end, so its last value may be cut short.";

function isStepOf(job: JobRecord, step: Fields): boolean {
  const [own = "", other = ""] = [idOf(job.fields), idOf(step)];
  const [base] = other.split(".");
  return base === own || (base.endsWith("+") && own.startsWith(base.slice(0, -1)));
}
