import { quote } from "../error";
import { theOption } from "../options";
import { fromEpoch, parseTime, type TimeReading } from "../time/parse";
import { DAY, type Zone } from "../time/zones";
import { detached, doubled, FIRST_CAPACITY } from "./growing";
import type { Example } from "./number-column";
import { Shape, type NumberReading } from "./numbers";
import type { TableOptions } from "./options";
import type { PlainLines } from "./plain-lines";
import { BAD, type Fault, type Row } from "./table";

type DateOrder = keyof TimeReading;

export interface TimeColumnResult {
  readonly values: Float64Array;
  readonly format: string;
  readonly fault?: Fault;
  /** A doubt about the whole column, which leaving rows out cannot mend. */
  readonly ambiguity?: Fault;
  readonly warning?: string;
}

const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const EXAMPLES = "Times look like 2020-03-01T14:00:00Z, 1 Mar 2020 or 1583071200.";

/** Collects times in both date orders. Which holds, and what bare numbers count, is settled last. */
export class TimeColumnBuilder {
  private dmy = new Float64Array(FIRST_CAPACITY);
  private mdy = new Float64Array(FIRST_CAPACITY);
  private isNumber = new Uint8Array(FIRST_CAPACITY);
  private length = 0;
  private readonly reading: NumberReading = { value: NaN, shape: Shape.Missing };
  /** The text that `reading` came from, if it is a time. */
  private lastNumberText?: string;
  private last?: { readonly text: string; readonly time: TimeReading };
  private readonly failures = { dmy: 0, mdy: 0 };
  private readonly firstFailure: Partial<Record<DateOrder, Example>> = {};
  private firstGood?: string;
  private firstAmbiguous?: Example;

  constructor(private readonly zone: Zone) {}

  add(row: Row, column: number): void {
    if (this.length === this.dmy.length) {
      this.dmy = doubled(this.dmy);
      this.mdy = doubled(this.mdy);
      this.isNumber = doubled(this.isNumber);
    }
    const text = row.text(column);
    // The rows of a job share their time.
    if (text === this.lastNumberText) return this.addNumber();
    if (text === this.last?.text) return this.addText(text, this.last.time);
    this.lastNumberText = undefined;
    // A colon rules a number out, and saves the slow search for unusual ones.
    if (!text.includes(":")) {
      row.readNumber(column, this.reading);
      if (!Number.isNaN(fromEpoch(this.reading.value))) {
        this.lastNumberText = text;
        return this.addNumber();
      }
    }
    this.last = { text, time: parseTime(text, this.zone) };
    this.addText(text, this.last.time);
  }

  addLines(lines: PlainLines, column: number): void {
    this.dmy = lines.withRoom(this.dmy, this.length);
    this.mdy = lines.withRoom(this.mdy, this.length);
    this.isNumber = lines.withRoom(this.isNumber, this.length);
    const { dmy, mdy, isNumber, reading } = this;
    for (let line = 0; line < lines.count; line++) {
      const above = this.length - 1;
      if (lines.repeats(line, column) && (isNumber[above] || dmy[above] === mdy[above])) {
        if (isNumber[above]) isNumber[this.length] = 1;
        else mdy[this.length] = mdy[above];
        dmy[this.length++] = dmy[above];
        continue;
      }
      this.lastNumberText = undefined;
      const isPlain = lines.ascii.readNumber(
        lines.start(line, column),
        lines.end(line, column),
        reading,
      );
      if (isPlain && !Number.isNaN(fromEpoch(reading.value))) this.addNumber();
      else this.add(lines.rowAt(line), column);
    }
    this.lastNumberText = undefined;
  }

  private addNumber(): void {
    this.isNumber[this.length] = 1;
    this.dmy[this.length++] = this.reading.value;
  }

  private addText(text: string, { dmy, mdy }: TimeReading): void {
    const row = this.length++;
    this.dmy[row] = dmy;
    this.mdy[row] = mdy;
    if (this.firstGood === undefined && !(Number.isNaN(dmy) && Number.isNaN(mdy)))
      this.firstGood = detached(text);
    if (dmy === mdy) return;
    if (Number.isNaN(dmy)) this.fail("dmy", { row, text });
    if (Number.isNaN(mdy)) this.fail("mdy", { row, text });
    if (!Number.isNaN(dmy + mdy)) this.firstAmbiguous ??= { row, text: detached(text) };
  }

  private fail(order: DateOrder, example: Example): void {
    this.failures[order]++;
    this.firstFailure[order] ??= example;
  }

  finish({ dateOrder }: TableOptions): TimeColumnResult {
    const order = dateOrder ?? (this.failures.mdy < this.failures.dmy ? "mdy" : "dmy");
    const values = this.dmy.subarray(0, this.length);
    const { convert, name, warning } = this.numberFormat(values);
    for (let row = 0; row < values.length; row++) {
      const time = this.isNumber[row] ? convert(values[row]) : this[order][row];
      values[row] = Number.isNaN(time) ? BAD : time;
    }
    const failure = this.firstFailure[order];
    const fault = failure && { row: failure.row, cause: this.explain(failure.text, order) };
    const isOpen = dateOrder === undefined && this.failures.dmy === this.failures.mdy;
    const doubt = isOpen ? this.firstAmbiguous : undefined;
    const ambiguity = doubt && {
      row: doubt.row,
      cause:
        `${quote(doubt.text)} may have the day or the month first, and the other rows do not ` +
        `settle it. Set ${theOption("dateOrder")} to dmy or mdy.`,
    };
    const format = [this.isNumber.includes(1) && name, this.textFormat(order)]
      .filter(Boolean)
      .join(" and ");
    return { values, format, fault, ambiguity, warning };
  }

  private textFormat(order: DateOrder): string | undefined {
    if (this.firstGood === undefined) return undefined;
    const hasOrder = this.firstAmbiguous !== undefined || this.failures.dmy !== this.failures.mdy;
    const first = order === "dmy" ? ", day first" : ", month first";
    return `text such as ${quote(this.firstGood)}${hasOrder ? first : ""}`;
  }

  private explain(text: string, order: DateOrder): string {
    if (text === "") return "The time is missing.";
    const { dmy, mdy } = parseTime(text, this.zone);
    if (Number.isNaN(dmy) && Number.isNaN(mdy)) return `${quote(text)} is not a time. ${EXAMPLES}`;
    const first = order === "dmy" ? "day" : "month";
    return `${quote(text)} is not a date with the ${first} first, as this column is read.`;
  }

  /** Numbers count from 1970, unless all of them would fall in 1970 and make sense as dates. */
  private numberFormat(values: Float64Array): {
    convert: (count: number) => number;
    name: string;
    warning?: string;
  } {
    const all = (test: (count: number) => boolean): boolean =>
      this.isNumber.includes(1) && values.every((count, row) => !this.isNumber[row] || test(count));
    const fromDigits = (count: number): number =>
      parseTime(String(count).replace(/^(\d{8})(?=\d)/, "$1T"), this.zone).dmy;
    const spellsDate = (count: number): boolean =>
      /^(?:19|20)\d{6}(?:\d{4}|\d{6})?$/.test(String(count)) && !Number.isNaN(fromDigits(count));
    if (all(spellsDate)) return { convert: fromDigits, name: "digits such as 20200301" };
    if (!all((count) => count > 36_500 && count < 60_000))
      return { convert: fromEpoch, name: "epoch counts" };
    return {
      convert: (days) => this.zone(SPREADSHEET_EPOCH + Math.round((days * DAY) / 1000) * 1000),
      name: "spreadsheet day numbers",
      warning: "The times were read as a spreadsheet's day numbers, in which 43831 is 2020-01-01.",
    };
  }
}
