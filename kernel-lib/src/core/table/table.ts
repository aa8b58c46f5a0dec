import type { Place } from "../error";
import type { NumberReading } from "./numbers";
import type { CellUnits } from "./quantities";

/** The row being read. A format reuses one such object, so that a row allocates nothing. */
export interface Row {
  /** The cell without the spaces around it. */
  text(column: number): string;
  readNumber(column: number, into: NumberReading): void;
}

/**
 * A "name" is text that no row may lack. A "number?" column is read if at least half of its
 * filled cells are numbers. A "label" is text that is kept as written, even if it looks like a number.
 * A "count" is a number that is whole as a rule, so that `1.200` is likely to mean 1200.
 */
export type ColumnKind =
  "text" | "name" | "label" | "time" | "number" | "number?" | "count" | "skip";

export const isTextKind = (kind: ColumnKind): boolean =>
  kind === "text" || kind === "name" || kind === "label";

/** What one kind of table, such as a changelog, expects of its columns. */
export interface Layout {
  /** Whether a cell is a known column name, which tells the header from titles above it. */
  recognises(name: string): boolean;
  /** The kind of each column. Throws if one that is needed is not there. */
  plan(header: readonly string[], place: Place): readonly ColumnKind[];
  /** Whether nobody asked for this column, so that the table is of use without it. */
  isSpare?(name: string): boolean;
  /** Set where a column with no name, which is not read, may hold what was measured. */
  readonly warnsOfUnnamed?: boolean;
  /** Set where a cell with a unit, such as `5 MB`, is to count as text. */
  readonly plainNumbers?: boolean;
  /** Whether the header leaves so much open that every column is read as labels, to be rearranged. */
  isRaw?(header: readonly string[]): boolean;
  /** Throws if the first rows of such a table show that it will be refused. */
  checkRaw?(firstRows: Table): void;
  /** Set where whoever reads the table has no option `skipBadRows`, which is then not advised. */
  readonly cannotSkip?: boolean;
  /** Set for a log, whose few dates tell little about how they are written. */
  readonly hasSparseDates?: boolean;
  /** The columns that an empty file is taken to have. Without them, it is refused. */
  readonly headerIfEmpty?: readonly string[];
  /** A row that was given as an object, with its cells made plain to read. */
  adapt?(row: object): object;
  /** Whether files with this first line are written by fleetlens, and may be read as one table. */
  mayJoin?(headerLine: string): boolean;
  /** Throws a better error for a file that could not be read, if its start tells what it is. */
  refuseKnown?(file: string, start: Uint8Array): void;
  /** What need not be read. Only a database leaves out rows; in other formats they go later. */
  narrow?(header: readonly string[], place: Place): Narrowing;
}

/** The part of a table that is wanted. */
export interface Narrowing {
  readonly unwanted: readonly number[];
  readonly names: readonly {
    readonly column: number;
    readonly accepts: (text: string) => boolean;
  }[];
  readonly period?: { readonly column: number; readonly since: number; readonly until: number };
}

/** Each row's text, as an index into the distinct `texts`. */
export interface TextColumn {
  readonly kind: "text";
  readonly codes: Uint32Array;
  readonly texts: readonly string[];
  /** The code of the empty text, in a column where it makes a row bad. */
  readonly badCode?: number;
}

/** Numbers, with NaN for missing; or times, in milliseconds since 1970. */
export interface ValueColumn {
  readonly kind: "number" | "time";
  readonly values: Float64Array;
  /** How the times were written. */
  readonly format?: string;
  /** That of the values, where the cells gave it. */
  readonly unit?: string;
  /** In a "number" column, whose rows may measure different things, each value is in its own unit. */
  readonly cellUnits?: CellUnits;
}

/** A column that was not read. One that proved not to be numeric has an example of why. */
export interface SkippedColumn {
  readonly kind: "skip";
  readonly example?: { readonly text: string; readonly place: Place };
  /** Why, as a clause that can follow "since". */
  readonly reason?: string;
}

export type Column = TextColumn | ValueColumn | SkippedColumn;

export interface ColumnUse {
  readonly name: string;
  readonly use: string;
}

/** What every format is read into. */
export interface Table {
  readonly name: string;
  readonly header: readonly string[];
  readonly columns: readonly Column[];
  readonly length: number;
  readonly placeOf: (row: number) => Place;
  /** Their names, if it was read from several files. */
  readonly files?: readonly string[];
  /** 1 for each row whose run the file itself calls failed. */
  readonly failed?: Uint8Array;
  /** Set where the format itself words what was measured, in the CPU column. */
  readonly isPartInWords?: boolean;
  /** Set for a tool whose folders also hold files that are no table. */
  readonly toleratesStrays?: boolean;
  /** The one that most of its numbers show, if any does. */
  readonly decimalMark?: "." | ",";
  readonly skippedRows: number;
  /** The number of rows left out, by reason. */
  readonly leftOut?: ReadonlyMap<string, number>;
  /** The file's own rows and columns, where a format has rearranged them. */
  readonly asStored?: { readonly rowsRead: number; readonly columns: readonly ColumnUse[] };
  /** How the table was stored. */
  readonly origin?: {
    readonly format: string;
    readonly separator?: string;
    readonly encoding?: string;
  };
  readonly warnings: readonly string[];
}

/** What is wrong with a cell. */
export interface Fault {
  readonly row: number;
  readonly cause: string;
}

/** Stands for a bad cell until its row is refused or left out. No good cell is infinite. */
export const BAD: number = Infinity;
