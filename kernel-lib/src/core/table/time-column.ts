import { quote } from "../error";
import { theOption } from "../options";
import { fromEpoch, parseTime, type TimeReading } from "../time/parse";
import { zoneNamed, type Zone } from "../time/zones";
import { isoInstant } from "./ascii-time";
import { detached, doubled, FIRST_CAPACITY } from "./growing";
import type { Example } from "./number-column";
import { Shape, type NumberReading } from "./numbers";
import type { TableOptions } from "./options";
import type { PlainLines } from "./plain-lines";
import { BAD, type Fault, type Row } from "./table";
import { whyNoTime, YearFirstWatch } from "./time-advice";
import { numberFormat, type NumberFormat } from "./time-numbers";

type DateOrder = keyof TimeReading;

export interface TimeColumnResult {
  readonly values: Float64Array;
  readonly format: string;
  readonly fault?: Fault;
  /** A doubt about the whole column, which leaving rows out cannot mend. */
  readonly ambiguity?: Fault;
  readonly warnings: readonly string[];
}

/** As a spreadsheet and awk print a large number, to six digits. */
const ROUNDED = /^\d[.,]\d{3,5}e\+?\d+$/i;

/** Any count below this is a time, in one unit or another. */
const LARGEST_COUNT = 1e20;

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

  private firstText?: string;
  private readonly yearFirst: YearFirstWatch;
  /** The instants that were taken for readings at a change of the clocks. */
  private readonly atChanges = new Map<number, { text: string; kind: string }>();
  private textBeingRead?: string;
  private readonly zone: Zone;

  constructor(
    private readonly timeZone?: string,
    private readonly extraDays = 0,
    isSparse = false,
  ) {
    this.yearFirst = new YearFirstWatch(isSparse);
    this.zone = zoneNamed(timeZone, (time, kind) => {
      const text = this.textBeingRead;
      // An abbreviation says which instant is meant.
      if (text && !/ [A-Z]{3}/.test(text)) this.atChanges.set(time, { text: detached(text), kind });
    });
  }

  add(row: Row, column: number): void {
    if (this.length === this.dmy.length) {
      this.dmy = doubled(this.dmy);
      this.mdy = doubled(this.mdy);
      this.isNumber = doubled(this.isNumber);
    }
    const text = row.text(column);
    this.firstText ??= detached(text);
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
    this.textBeingRead = text;
    this.last = { text, time: parseTime(text, this.zone) };
    this.textBeingRead = undefined;
    if (!Number.isNaN(this.last.time.dmy)) this.yearFirst.see(text);
    this.addText(text, this.last.time);
  }

  addLines(lines: PlainLines, column: number): void {
    this.dmy = lines.withRoom(this.dmy, this.length);
    this.mdy = lines.withRoom(this.mdy, this.length);
    this.isNumber = lines.withRoom(this.isNumber, this.length);
    const { values, shapes } = lines.numbersOf(column);
    const { dmy, isNumber } = this;
    for (let line = 0, { count } = lines; line < count; line++) {
      // The first cell goes through `add`, which keeps it as an example.
      if (
        shapes[line] !== Shape.Text &&
        Math.abs(values[line]) < LARGEST_COUNT &&
        this.length > 0
      ) {
        isNumber[this.length] = 1;
        dmy[this.length++] = values[line];
      } else this.addLine(lines, line, column);
    }
  }

  private addLine(lines: PlainLines, line: number, column: number): void {
    const { dmy, mdy, isNumber } = this;
    const above = this.length - 1;
    let instant = NaN;
    if (lines.repeats(line, column) && !isNumber[above] && dmy[above] === mdy[above])
      instant = dmy[above];
    // The first ISO time goes through `add` too, which rules out a short year.
    else if (this.yearFirst.isRuledOut) {
      const isUtc = this.timeZone === undefined;
      instant = isoInstant(lines.bytes, lines.start(line, column), lines.end(line, column), isUtc);
    }
    if (Number.isNaN(instant)) return this.add(lines.rowAt(line), column);
    mdy[this.length] = instant;
    dmy[this.length++] = instant;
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
    const { isNumber } = this;
    const countAt = (row: number): number => (isNumber[row] ? values[row] : NaN);
    const firstNumber = isNumber.indexOf(1);
    const numbers =
      firstNumber < 0 ? undefined : numberFormat(values.length, countAt, this.zone, this.extraDays);
    const numberDoubt =
      numbers?.doubt === undefined
        ? undefined
        : { row: firstNumber, cause: `${values[firstNumber]} ${numbers.doubt}` };

    const failure = this.firstFailure[order];
    let fault = failure && { row: failure.row, cause: this.explain(failure.text, order) };
    const stray = this.settle(values, this[order], numbers);
    if (stray && stray.row < (fault?.row ?? Infinity)) fault = stray;
    const format = [numbers?.name, this.textFormat(order)].filter(Boolean).join(" and ");
    const ambiguity = numberDoubt ?? (dateOrder ? undefined : this.orderDoubt(values));
    const warnings = [numbers?.warning ?? [], this.remarks(values, dateOrder)].flat();
    return { values, format, fault, ambiguity, warnings };
  }

  /** Makes each value a time or BAD, and returns the first that is BAD. */
  private settle(
    values: Float64Array,
    ofTexts: Float64Array,
    numbers?: NumberFormat,
  ): Fault | undefined {
    const { isNumber } = this;
    // Beside dates in words, a small number is no time in 1970.
    const earliest = this.firstGood === undefined ? -Infinity : 1e11;
    let [count, converted, firstBad, itsValue] = [NaN, NaN, -1, NaN];
    for (let row = 0; row < values.length; row++) {
      if (numbers && isNumber[row] && values[row] !== count) {
        converted = numbers.convert((count = values[row]));
        if (converted < earliest) converted = NaN;
      }
      const time = isNumber[row] ? converted : ofTexts[row];
      if (Number.isNaN(time) && firstBad < 0) [firstBad, itsValue] = [row, values[row]];
      values[row] = Number.isNaN(time) ? BAD : time;
    }
    if (firstBad < 0) return undefined;
    return { row: firstBad, cause: `"${itsValue}" is not a time like the others of this column.` };
  }

  private orderDoubt(values: Float64Array): Fault | undefined {
    const option = theOption("dateOrder");
    if (this.yearFirst.verdict === "likely" && this.failures.dmy <= this.failures.mdy) {
      const cause =
        `${quote(this.firstGood ?? "")} may have the year first, going by the other rows. If it ` +
        `has, write the years with four digits. If not, set ${option} to dmy or mdy.`;
      return { row: values.findIndex((time) => time !== BAD), cause };
    }
    const doubt = this.failures.dmy === this.failures.mdy ? this.firstAmbiguous : undefined;
    if (!doubt) return undefined;
    const cause =
      `${quote(doubt.text)} may have the day or the month first, and the other rows do not ` +
      `settle it. Set ${option} to dmy or mdy.`;
    return { row: doubt.row, cause };
  }

  private remarks(values: Float64Array, dateOrder?: DateOrder): string[] {
    const { atChanges, firstText = "", firstGood = "", timeZone = "" } = this;
    const remarks: string[] = [];
    if (ROUNDED.test(firstText) && values.every((time) => time % 1e7 === 0)) {
      remarks.push(
        `Times such as ${quote(firstText)} have been rounded, and may be hours off. Save them with all their digits.`,
      );
    }
    if (!dateOrder && this.yearFirst.verdict === "possible") {
      remarks.push(
        `${quote(firstGood)} is read with the year last. If the year is first, write it with four digits.`,
      );
    }
    const change =
      atChanges.size > 0 && atChanges.get(values.find((time) => atChanges.has(time)) ?? NaN);
    if (!change) return remarks;
    const clocks = `The clocks of ${timeZone}`;
    return remarks.concat(
      change.kind === "skipped"
        ? `${clocks} skipped ${quote(change.text)}, so it is read as if they had not yet changed. Check ${theOption("timeZone")}.`
        : `${clocks} showed ${quote(change.text)} twice, and it is read as the earlier. An offset, such as +01:00, would tell which.`,
    );
  }

  private textFormat(order: DateOrder): string | undefined {
    if (this.firstGood === undefined) return undefined;
    const hasOrder = this.firstAmbiguous !== undefined || this.failures.dmy !== this.failures.mdy;
    const first = order === "dmy" ? ", day first" : ", month first";
    return `text such as ${quote(this.firstGood)}${hasOrder ? first : ""}`;
  }

  private explain(text: string, order: DateOrder): string {
    const { dmy, mdy } = parseTime(text, this.zone);
    if (Number.isNaN(dmy) && Number.isNaN(mdy)) return whyNoTime(text);
    const first = order === "dmy" ? "day" : "month";
    return `${quote(text)} is not a date with the ${first} first, as this column is read.`;
  }
}
