import { countOf } from "../format";
import type { TextRecord } from "./records";
import type { TableBuilder } from "./table-builder";

const ROWS_SAMPLED = 50;

const isBlank = (cell: string): boolean => cell === "" || cell === "\x1a";

/** Passes on the records that are rows: not blank, a comment, the header again, or cut short. */
export class RowFilter {
  /** The last cells of the first rows, which show what a whole one looks like. */
  private readonly lastCells: string[] = [];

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
    if (this.lastCells.length < ROWS_SAMPLED) {
      const last = record.text(header.length - 1);
      if (last !== "") this.lastCells.push(last);
    }
    builder.add(record, record.line);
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

  /** A cut inside the last number shows only if it ends oddly or the others have a fixed format. */
  private isCutShort(record: TextRecord): boolean {
    if (record.endsInsideQuotes || record.width < this.header.length) return true;
    if (record.width > this.header.length) return false;
    const last = record.text(record.width - 1);
    if (/^-?\d[\d.,]*e[+-]?$/i.test(last)) return true;
    const usual = new Set(this.lastCells.map(lengthAfterMark));
    const [length] = usual;
    const isFixed = this.lastCells.length >= 3 && usual.size === 1 && length >= 4;
    return isFixed && /^-?\d[\d.,e+-]*$/i.test(last) && lengthAfterMark(last) < length;
  }

  private explainWidth({ width }: TextRecord): string {
    const { length } = this.header;
    const shown = JSON.stringify(this.separator);
    const hint = width > length ? ` A cell with ${shown} in it needs quotes around it.` : "";
    return `The row has ${countOf(width, "cell")}, but the header has ${length}.${hint}`;
  }
}

function lengthAfterMark(cell: string): number {
  return /^-?\d+[.,](\d+(?:e[+-]?\d*)?)$/i.exec(cell)?.[1].length ?? 0;
}
