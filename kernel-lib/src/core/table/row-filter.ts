import { quote } from "../error";
import { countOf } from "../format";
import { judgeLastCell } from "./last-line";
import type { PlainLines } from "./plain-lines";
import type { TextRecord } from "./records";
import type { TableBuilder } from "./table-builder";

const ROWS_SAMPLED = 50;

const isBlank = (cell: string): boolean => cell === "" || cell === "\x1a";

/** Passes on the records that are rows: not blank, a comment, the header again, or cut short. */
export class RowFilter {
  /** The last cells of the first rows, which show what a whole one looks like. */
  private readonly lastCells: string[] = [];
  private hasEmptyLastCells = false;

  constructor(
    private readonly header: readonly string[],
    private readonly separator: string,
    private readonly builder: TableBuilder,
  ) {}

  take(record: TextRecord): void {
    const { header, builder } = this;
    const first = record.text(0);
    if (isBlank(first) && record.cells().every(isBlank)) return;
    if (record.width < header.length && first.startsWith("#")) return;
    if (first.endsWith(header[0]) && this.repeatsHeader(record)) return;
    if (!record.isTerminated && this.isCutShort(record)) {
      return builder.leaveOutCutLine(record.line);
    }
    if (record.width !== header.length && !this.hasOnlyTrailingSeparators(record)) {
      return builder.reject(this.explainWidth(record), record.line);
    }
    if (this.lastCells.length < ROWS_SAMPLED) this.sample(record.text(header.length - 1));
    builder.add(record, record.line);
  }

  /** Plain lines are all rows. */
  takeLines(lines: PlainLines, firstLine: number): void {
    const last = lines.width - 1;
    for (let line = 0; line < lines.count && this.lastCells.length < ROWS_SAMPLED; line++) {
      const isEmpty = lines.start(line, last) === lines.end(line, last);
      this.sample(isEmpty ? "" : lines.rowAt(line).text(last));
    }
    this.builder.addLines(lines, firstLine);
  }

  private sample(lastCell: string): void {
    if (lastCell !== "") this.lastCells.push(lastCell);
    else this.hasEmptyLastCells = true;
  }

  /** As in files joined with `cat`. */
  private repeatsHeader(record: TextRecord): boolean {
    const { header } = this;
    return (
      record.width >= header.length &&
      header.every((name, column) => column === 0 || record.text(column) === name)
    );
  }

  private hasOnlyTrailingSeparators(record: TextRecord): boolean {
    for (let column = this.header.length; column < record.width; column++) {
      if (record.text(column) !== "") return false;
    }
    return record.width > this.header.length;
  }

  /** Warns of a line that is kept although it may be cut. */
  private isCutShort(record: TextRecord): boolean {
    if (record.endsInsideQuotes || record.width < this.header.length) return true;
    if (record.width > this.header.length) return false;
    const last = record.text(record.width - 1);
    const kind = this.builder.kinds[record.width - 1];
    const verdict = judgeLastCell(last, this.lastCells, kind === "time");
    if (verdict === "doubtful" && kind !== "skip" && (last !== "" || !this.hasEmptyLastCells)) {
      this.builder.warn(
        `The last line has no end, and its last cell, ${quote(last)}, is shorter than those above. ` +
          "It is read as it is, but may be cut short. If it is whole, end the line.",
        record.line,
      );
    }
    return verdict === "cut";
  }

  private explainWidth({ width }: TextRecord): string {
    const { length } = this.header;
    const shown = JSON.stringify(this.separator);
    const hint = width > length ? ` A cell with ${shown} in it needs quotes around it.` : "";
    return `The row has ${countOf(width, "cell")}, but the header has ${length}.${hint}`;
  }
}
