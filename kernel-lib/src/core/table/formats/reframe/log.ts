import { splitQuoted } from "../../quoted";
import type { Table } from "../../table";
import { lineByLine } from "../lines";
import type { ToolFormat } from "../tool-format";
import { HeadedParser, NO_VALUES } from "./headed-line";
import { parseHeader } from "./header";
import { LABELLED_USES, labelledFields, NOT_LABELLED, parseLabelled } from "./labelled-line";
import { reconcile, pendingTable } from "./reconcile";
import type { Run } from "./run";
import { namesOwnColumns, RunList } from "./run-list";

const MOST_TITLE_LINES = 20;
const MOST_LINES_OF_RUN = 50;

/** ReFrame's performance logs: those of version 3, and those with a header. */
export const reframeLog: ToolFormat = {
  recognises(start, options) {
    for (const line of start.split("\n", MOST_TITLE_LINES)) {
      const header = parseHeader(line, split);
      if (header) return header.separator === "|" || !namesOwnColumns(options);
      if (labelledFields(line)) return true;
      if (!isTitle(line)) return false;
    }
    return false;
  },
  open(file, layout, options) {
    const reader = new LogReader(new RunList(file, layout, options));
    return lineByLine(
      file,
      (...line) => reader.take(...line),
      () => reader.finish(),
    );
  },
  reconcile,
};

function split(line: string, separator: string): string[] {
  const quoted = line.includes('"') ? splitQuoted(line, 0, separator) : undefined;
  return quoted && !quoted.isUnclosed && quoted.end === line.length
    ? quoted.cells
    : line.split(separator);
}

const isTitle = (line: string): boolean =>
  line.startsWith("#") || line.split(/[|,;\t]/).filter((cell) => cell.trim()).length < 3;

interface Unread {
  readonly text: string;
  readonly line: number;
  readonly fault: string;
}

class LogReader {
  private headed?: HeadedParser;
  private hasStarted = false;
  private readonly units = new Map<string, string>();
  /** Lines that are no run alone. A description with line breaks makes several of one run. */
  private unread: Unread[] = [];

  constructor(private readonly runs: RunList) {}

  take(text: string, line: number, isEnded: boolean): void {
    if (/^[\s|,;]*$/.test(text)) return;
    // Files joined with `cat` bring a new header part of the way down.
    const header = parseHeader(text, split);
    if (header) {
      this.rejectUnread();
      this.headed = new HeadedParser(header);
      this.hasStarted = true;
      return;
    }
    const run = this.parse(text);
    if (!this.hasStarted && typeof run === "string" && isTitle(text)) return;
    this.hasStarted = true;
    if (typeof run === "string") return this.hold({ text, line, fault: run }, isEnded);
    this.rejectUnread();
    if (!isEnded && this.isCut(run)) return this.runs.leaveOutCutLine(line);
    if (!isEnded && this.endsInValue())
      this.runs.warn("The last line has no end, so its last cell may be cut short.", line);
    for (const { name, value, unit } of run.figures) if (value !== "") this.units.set(name, unit);
    this.runs.add(run, line);
  }

  finish(): Table {
    this.rejectUnread();
    const header = this.headed?.header;
    return pendingTable(this.runs, {
      origin: { format: `ReFrame ${header ? 4 : 3} log`, separator: header?.separator ?? "|" },
      columns: header?.uses ?? LABELLED_USES,
    });
  }

  private parse(text: string): Run | string {
    const { headed } = this;
    const fields = labelledFields(text);
    // A header for such lines may know more of them, but an older log may follow any header.
    const isOwn = headed?.header.variables.some(({ nameAt }) => nameAt !== undefined);
    if (!headed || (fields && !isOwn)) return fields ? parseLabelled(fields) : NOT_LABELLED;
    const run = headed.parse(split(text, headed.header.separator));
    return typeof run === "string" && fields ? parseLabelled(fields) : run;
  }

  private hold(last: Unread, isEnded: boolean): void {
    const { headed, unread } = this;
    unread.push(last);
    const whole = unread.map(({ text }) => text).join("\n");
    const run = unread.length > 1 && headed?.parse(split(whole, headed.header.separator), true);
    if (run && typeof run !== "string") {
      this.unread = [];
      return this.runs.add(run, unread[0].line);
    }
    if (!isEnded) unread.pop();
    if (!isEnded || !headed || unread.length >= MOST_LINES_OF_RUN) this.rejectUnread();
    if (!isEnded) this.runs.leaveOutCutLine(last.line);
  }

  private rejectUnread(): void {
    for (const { fault, line } of this.unread.splice(0)) this.runs.reject(fault, line);
  }

  private isCut({ figures, failure }: Run): boolean {
    if (figures.length === 0) return failure === "" || failure === NO_VALUES;
    return figures.some(({ name, unit }) => {
      const usual = this.units.get(name) ?? unit;
      return usual !== unit && usual.startsWith(unit);
    });
  }

  private endsInValue(): boolean {
    return !["not read", "unit", undefined].includes(this.headed?.header.uses.at(-1)?.use);
  }
}
