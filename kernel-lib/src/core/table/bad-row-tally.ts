import { atPlace, FleetlensError, type Place } from "../error";
import { countOf } from "../format";
import { mostlyUnread, remedyForBad } from "./bad-rows";
import { BAD, type Column } from "./table";

/** With this many malformed rows, and fewer good ones, the rest need not be read. */
const ENOUGH_MALFORMED = 1000;
/** So many rows after a malformed one tell whether leaving such rows out is a remedy. */
const ROWS_AFTER_MALFORMED = 50_000;

export interface BadRow {
  readonly cause: string;
  readonly place: Place;
  /** It orders the rows of a table, as a line's number does. */
  readonly position: number;
  /** What can be done besides correcting it or leaving it out. */
  readonly otherRemedy?: string;
}

/** Counts the rows of a table that cannot be read, and words the refusal or the warning. */
export class BadRowTally {
  count = 0;
  /** The number of rows left out, by reason. */
  readonly leftOut: Map<string, number> = new Map();
  /** Once so many good rows are read, `refuse` is due. */
  goodRowsToRefuse: number = Infinity;
  private first?: BadRow;

  constructor(
    private readonly skips: boolean,
    private readonly canSkip: boolean,
  ) {}

  /** `first` is the earliest of these rows. */
  add(first: BadRow, reason: string, rows: number): void {
    if (first.position < (this.first?.position ?? Infinity)) this.first = first;
    this.count += rows;
    this.countLeftOut(reason, rows);
  }

  addMalformed(row: BadRow, goodRows: number): void {
    this.add(row, "malformed", 1);
    this.goodRowsToRefuse = Math.min(this.goodRowsToRefuse, goodRows + ROWS_AFTER_MALFORMED);
    if (this.count > Math.max(ENOUGH_MALFORMED, goodRows)) this.refuse(goodRows);
  }

  countLeftOut(reason: string, rows: number): void {
    this.leftOut.set(reason, (this.leftOut.get(reason) ?? 0) + rows);
  }

  /** Throws for the first bad row, unless such rows are to be skipped. */
  refuse(goodRows: number): void {
    if (!this.first || this.skips) return;
    const { cause, place, otherRemedy = "" } = this.first;
    const remedy = remedyForBad("rows", this.count, goodRows, this.canSkip);
    throw new FleetlensError(`${cause} ${remedy}${otherRemedy}`, place);
  }

  warnings(file: string, goodRows: number): string[] {
    const { first, count } = this;
    if (!first) return [];
    const leftOut = `Left out ${countOf(count, "bad row")}, such as ${atPlace(first.place, first.cause)}`;
    return count > goodRows ? [leftOut, mostlyUnread(file, count, goodRows)] : [leftOut];
  }
}

/** 1 for each row that has no bad cell. */
export function withoutBadCells(columns: readonly Column[], length: number): Uint8Array {
  const isGood = new Uint8Array(length).fill(1);
  for (const column of columns) {
    for (let row = 0; row < length; row++) {
      if ("values" in column && column.values[row] === BAD) isGood[row] = 0;
      if (column.kind === "text" && column.codes[row] === column.badCode) isGood[row] = 0;
    }
  }
  return isGood;
}

export function filterColumn(column: Column, keep: (cell: number, row: number) => boolean): Column {
  if (column.kind === "skip") return column;
  if (column.kind === "text") return { ...column, codes: column.codes.filter(keep) };
  const cellUnits = column.cellUnits && {
    ...column.cellUnits,
    codes: column.cellUnits.codes.filter(keep),
  };
  return { ...column, values: column.values.filter(keep), ...(cellUnits && { cellUnits }) };
}
