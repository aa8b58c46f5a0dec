import { PlainLines, type Scanner } from "./plain-lines";
import type { RowFilter } from "./row-filter";
import type { ColumnKind } from "./table";

/** Hands on runs of plain lines without splitting them into records. */
export class PlainPath {
  private constructor(
    private readonly lines: PlainLines,
    private readonly filter: RowFilter,
    /** A digit in this column tells a row from a blank line and from the header again. */
    private readonly witness: number,
  ) {}

  /** Undefined for a table that only the general reader can take. */
  static open(
    scanner: Scanner,
    header: readonly string[],
    separator: string,
    kinds: readonly ColumnKind[],
    filter: RowFilter,
  ): PlainPath | undefined {
    const witness = ["time", "number", "count", "number?"]
      .map((wanted) => kinds.findIndex((kind, at) => kind === wanted && !/\d/.test(header[at])))
      .find((column) => column >= 0);
    if (witness === undefined || !",;\t|".includes(separator)) return undefined;
    return new PlainPath(new PlainLines(scanner, separator, header.length), filter, witness);
  }

  /** Takes plain lines from the start of `bytes`, which is that of line `firstLine`. */
  take(
    bytes: Uint8Array,
    firstLine: number,
    expectedRows: number,
  ): { bytes: number; lines: number } {
    const { lines, filter } = this;
    const taken = { bytes: 0, lines: 0 };
    lines.expected = expectedRows;
    do {
      lines.load(bytes.subarray(taken.bytes));
      lines.stopWithoutDigit(this.witness);
      filter.takeLines(lines, firstLine + taken.lines);
      taken.bytes += lines.byteLength;
      taken.lines += lines.count;
    } while (lines.count > 0);
    return taken;
  }
}
