import { PlainLines, type Scanner } from "./plain-lines";
import type { TableBuilder } from "./table-builder";

/** Hands runs of plain lines straight to a table's builder. */
export class PlainPath {
  private constructor(
    private readonly lines: PlainLines,
    private readonly builder: TableBuilder,
    /** A digit in this column tells a row from a blank line and from the header again. */
    private readonly witness: number,
  ) {}

  /** Undefined for a table that only the general reader can take. */
  static open(
    scanner: Scanner,
    header: readonly string[],
    separator: string,
    builder: TableBuilder,
  ): PlainPath | undefined {
    const { kinds } = builder;
    const witness = ["time", "number", "count", "number?"]
      .map((wanted) => kinds.findIndex((kind, at) => kind === wanted && !/\d/.test(header[at])))
      .find((column) => column >= 0);
    if (witness === undefined || !",;\t|".includes(separator)) return undefined;
    return new PlainPath(new PlainLines(scanner, separator, header.length), builder, witness);
  }

  /** Takes plain lines from the start of `bytes`, which is that of line `firstLine`. */
  take(
    bytes: Uint8Array,
    firstLine: number,
    expectedRows: number,
  ): { bytes: number; lines: number } {
    const { lines, builder } = this;
    const taken = { bytes: 0, lines: 0 };
    lines.expected = expectedRows;
    do {
      lines.load(bytes.subarray(taken.bytes));
      lines.stopWithoutDigit(this.witness);
      builder.addLines(lines, firstLine + taken.lines);
      taken.bytes += lines.byteLength;
      taken.lines += lines.count;
    } while (lines.count > 0);
    return taken;
  }
}
