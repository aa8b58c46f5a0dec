import { AsciiText } from "./ascii-text";
import { enlarged, type NumberArray } from "./growing";
import { readNumber, type NumberReading } from "./numbers";
import { splitQuoted } from "./quoted";
import type { Row } from "./table";

/** Finds the cells of many lines at once. A host may have one: see io/tables/scanner.ts. */
export interface Scanner {
  /** The most text that `bytes` takes. There is some room after that. */
  readonly capacity: number;
  readonly bytes: Uint8Array;
  /** From index 1, the place of the separator or line feed after each cell. */
  readonly ends: Int32Array;
  /** The number of plain lines at the start of `bytes`: ASCII, with `width` cells and none split. */
  scan(separator: number, width: number): number;
  text(start: number, end: number): string;
  numbers(lines: Pick<PlainLines, "width" | "count">, column: number): PlainNumbers;
  /** The codes of a column's cells. It asks `codeOf` only for those that are new to it. */
  encode(
    lines: Pick<PlainLines, "width" | "count">,
    column: number,
    dictionary: object,
    codeOf: (line: number) => number,
  ): Uint32Array;
}

/** A column's cells by line. One that is no short, plain number has the shape `Text`. */
export interface PlainNumbers {
  readonly values: Float64Array;
  readonly shapes: Uint8Array;
}

const RETURN = 0x0d;
const NOT_ASCII = 0x80;

/**
 * A run of lines that need none of the general reader's care, so that each column can take all of
 * its cells in one loop. A cell that is out of the ordinary is read through `rowAt`.
 */
export class PlainLines {
  count = 0;
  /** How many rows the table is likely to have in the end, if that can be told. */
  expected = 0;
  readonly ascii: AsciiText;
  private readonly view: DataView;
  readonly bytes: Uint8Array;
  private readonly ends: Int32Array;
  private line = 0;
  private readonly row: Row = {
    text: (column) => this.textAt(this.line, column),
    readNumber: (column, into: NumberReading) => {
      const text = this.textAt(this.line, column);
      readNumber(text, 0, text.length, into);
    },
  };

  constructor(
    private readonly scanner: Scanner,
    private readonly separator: string,
    readonly width: number,
  ) {
    ({ bytes: this.bytes, ends: this.ends } = scanner);
    this.ascii = new AsciiText(this.bytes);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset);
  }

  /** Takes the plain lines at the start of `text`, as many as there is room for. */
  load(text: Uint8Array): void {
    const piece = text.subarray(0, this.scanner.capacity);
    this.bytes.set(piece);
    this.bytes[piece.length] = NOT_ASCII;
    this.ends[0] = -1;
    this.count = this.scanner.scan(this.separator.charCodeAt(0), this.width);
  }

  get byteLength(): number {
    return this.start(this.count, 0);
  }

  start(line: number, column: number): number {
    return this.ends[line * this.width + column] + 1;
  }

  end(line: number, column: number): number {
    const end = this.ends[line * this.width + column + 1];
    return column === this.width - 1 && this.bytes[end - 1] === RETURN ? end - 1 : end;
  }

  /** Whether a cell has the bytes of the one above it. */
  repeats(line: number, column: number): boolean {
    if (line === 0) return false;
    const { ends, view, width } = this;
    const cell = line * width + column;
    const start = ends[cell] + 1;
    const above = ends[cell - width] + 1;
    const length = ends[cell + 1] - start;
    if (length !== ends[cell - width + 1] - above) return false;
    for (let at = 0; at < length; at += 4) {
      if (wordAt(view, start + at, length - at) !== wordAt(view, above + at, length - at))
        return false;
    }
    return true;
  }

  /** Ends the run before the first line with no digit in this column. */
  stopWithoutDigit(column: number): void {
    const { bytes, count } = this;
    for (let line = 0; line < count; line++) {
      const end = this.end(line, column);
      let at = this.start(line, column);
      while (at < end && (bytes[at] < 0x30 || bytes[at] > 0x39)) at++;
      if (at < end) continue;
      this.count = line;
      return;
    }
  }

  /** Writes the lines' numbers from index `at` on. */
  number(into: Uint32Array, at: number, first: number): void {
    for (let line = 0, { count } = this; line < count; line++) into[at + line] = first + line;
  }

  /** It is good until the next call. */
  rowAt(line: number): Row {
    this.line = line;
    return this.row;
  }

  /** They are good until the next call. */
  numbersOf(column: number): PlainNumbers {
    return this.scanner.numbers(this, column);
  }

  /** They are good until the next call. */
  codesOf(column: number, dictionary: { codeOf(text: string): number }): Uint32Array {
    const codeOf = (line: number): number => dictionary.codeOf(this.textAt(line, column));
    return this.scanner.encode(this, column, dictionary, codeOf);
  }

  /** An array of a column, or a larger copy if these lines would not fit after its `used` rows. */
  withRoom<T extends NumberArray>(array: T, used: number): T {
    const needed = used + this.count;
    return needed <= array.length ? array : enlarged(array, Math.max(2 * needed, this.expected));
  }

  private textAt(line: number, column: number): string {
    const cell = this.scanner.text(this.start(line, column), this.end(line, column));
    return (cell.includes('"') ? splitQuoted(cell, 0, this.separator).cells[0] : cell).trim();
  }
}

/** Four bytes as a number, or as many as are left. */
function wordAt(view: DataView, at: number, left: number): number {
  const word = view.getInt32(at, true);
  return left >= 4 ? word : word & ~(-1 << (8 * left));
}
