import { FleetlensError, type Place } from "../error";
import { countOf } from "../format";
import { AsciiText } from "./ascii-text";
import { readNumber, type NumberReading } from "./numbers";
import { splitQuoted } from "./quoted";
import type { Row } from "./table";

export const LONGEST_RECORD = 4_000_000;

const isVisible = (code: number): boolean => code > 0x20 && code < 0x7f;

/** One record of delimited text, as the bounds of its cells in a larger text. */
export class TextRecord implements Row {
  source = "";
  /** The same text, where it is all ASCII. */
  ascii?: AsciiText;
  /** Cell i lies between `bounds[i]` and `bounds[i + 1]`, both excluded. */
  readonly bounds: number[] = [];
  width = 0;
  line = 0;
  /** False for a last line with no line break, which its writer may not have finished. */
  isTerminated = true;
  endsInsideQuotes = false;

  text(column: number): string {
    const { source } = this;
    const start = this.bounds[column] + 1;
    const end = this.bounds[column + 1];
    if (start === end) return "";
    const cell = source.slice(start, end);
    const isBare = isVisible(source.charCodeAt(start)) && isVisible(source.charCodeAt(end - 1));
    return isBare ? cell : cell.trim();
  }

  readNumber(column: number, into: NumberReading): void {
    const start = this.bounds[column] + 1;
    const end = this.bounds[column + 1];
    if (!this.ascii?.readNumber(start, end, into)) readNumber(this.source, start, end, into);
  }

  cells(): string[] {
    return Array.from({ length: this.width }, (_, column) => this.text(column));
  }
}

/**
 * Cuts chunks of text into records. Unlike the fast CSV libraries, it knows each record's line
 * and its true number of cells, and makes no string for a cell that is a number.
 */
export class RecordSplitter {
  private readonly record = new TextRecord();
  private readonly ascii = new AsciiText();
  private pending = "";

  constructor(
    private readonly file: string,
    readonly separator: string,
    private readonly onRecord: (record: TextRecord) => void,
    private line = 1,
  ) {}

  /** The number of the next line, if all that came so far were whole records. */
  get nextLine(): number | undefined {
    return this.pending === "" ? this.line : undefined;
  }

  /** Counts lines that were read some other way. */
  skip(lines: number): void {
    this.line += lines;
  }

  push(chunk: string, isLast: boolean): void {
    // Joining makes one flat string, which is much quicker to index than what `+` makes.
    const text = [this.pending, chunk].join("");
    const { record, separator } = this;
    const isAscii = separator < "\x80" && this.ascii.load(text);
    let start = 0;
    let nextQuote = -1;
    let nextSeparator = -1;
    while (start < text.length) {
      let end = find(text, "\n", start);
      if (end === text.length && !isLast) break;
      if (nextQuote < start) nextQuote = find(text, '"', start);
      record.line = this.line;
      if (nextQuote < end) {
        const quoted = splitQuoted(text, start, separator);
        if (quoted.end === text.length && !isLast) break;
        if (quoted.isUnclosed && end < text.length) throw this.unclosedQuote();
        this.fill(quoted.cells);
        record.endsInsideQuotes = quoted.isUnclosed;
        for (; end < quoted.end; end = find(text, "\n", end + 1)) this.line++;
      } else if (isAscii) {
        this.splitAscii(text, start, end);
      } else {
        if (nextSeparator < start) nextSeparator = find(text, separator, start);
        nextSeparator = this.splitPlain(text, start, end, nextSeparator);
      }
      if (end - start > LONGEST_RECORD) throw tooLong(this.file, record.line);
      record.isTerminated = end < text.length;
      this.onRecord(record);
      this.line++;
      start = end + 1;
    }
    this.pending = text.slice(start);
    if (this.pending.length > LONGEST_RECORD) {
      throw this.pending.includes("\n") ? this.unclosedQuote() : tooLong(this.file, this.line);
    }
  }

  private splitAscii(text: string, start: number, end: number): void {
    const { record, ascii } = this;
    const { bounds } = record;
    bounds[0] = start - 1;
    record.width = ascii.findAll(this.separator.charCodeAt(0), start, end, bounds) + 1;
    bounds[record.width] = end;
    record.source = text;
    record.ascii = ascii;
  }

  /** Splits a line that has no quotes, and returns the place of the first separator after it. */
  private splitPlain(text: string, start: number, end: number, firstSeparator: number): number {
    const { record, separator } = this;
    const { bounds } = record;
    let width = 0;
    let at = firstSeparator;
    bounds[0] = start - 1;
    for (; at < end; at = find(text, separator, at + 1)) bounds[++width] = at;
    bounds[++width] = end;
    record.width = width;
    record.source = text;
    record.ascii = undefined;
    return at;
  }

  private fill(cells: readonly string[]): void {
    const { record } = this;
    record.source = cells.join(this.separator);
    record.ascii = undefined;
    record.width = cells.length;
    record.bounds[0] = -1;
    cells.forEach((cell, index) => {
      record.bounds[index + 1] = record.bounds[index] + cell.length + 1;
    });
  }

  private unclosedQuote(): FleetlensError {
    return new FleetlensError(
      'A quote (") opens a cell and nothing closes it. Close it, and double any quote inside.',
      { file: this.file, line: this.line },
    );
  }
}

/** The place of `sought`, or the end of the text. */
function find(text: string, sought: string, from: number): number {
  const index = text.indexOf(sought, from);
  return index < 0 ? text.length : index;
}

export function tooLong(file: string, line: number): FleetlensError {
  const limit = countOf(LONGEST_RECORD, "character");
  return new FleetlensError(`The line is longer than the limit of ${limit}.`, { file, line });
}

// A table keeps this function. Made in a reader, it would keep the reader's buffers alive too.
export function placeInFile(file: string): (line: number) => Place {
  return (line) => ({ file, line });
}
