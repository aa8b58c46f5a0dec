import { FleetlensError, type Place } from "../error";
import { readNumber, Shape } from "./numbers";
import type { TableOptions } from "./options";
import type { Layout, Row, Table, TextColumn } from "./table";
import { TableBuilder } from "./table-builder";

/** A column of a table that was read as labels alone, since its header did not say enough. */
export interface RawColumn extends TextColumn {
  readonly name: string;
}

export function rawColumns({ header, columns }: Table): RawColumn[] {
  return columns.flatMap((column, at) =>
    column.kind === "text" ? { ...column, name: header[at] } : [],
  );
}

export const cellAt = ({ texts, codes }: TextColumn, row: number): string => texts[codes[row]];

/** Whether a table with this header is read as it stands, rather than raw or not at all. */
export function isReadAsItStands(layout: Layout, header: readonly string[]): boolean {
  return isPlanned(layout, header) && !layout.isRaw?.(header);
}

export function isPlanned(layout: Layout, header: readonly string[]): boolean {
  try {
    layout.plan(header, {});
    return true;
  } catch (error) {
    if (error instanceof FleetlensError) return false;
    throw error;
  }
}

/** The cells of a raw table in another arrangement. */
export interface Rearranged {
  readonly header: readonly string[];
  readonly length: number;
  /** Undefined leaves the row out. */
  readonly cellsOf: (row: number) => readonly string[] | undefined;
  readonly placeOf: (row: number) => Place;
}

/** Reads those cells with the checks that any table goes through. */
export function readRearranged(
  raw: Table,
  { header, length, cellsOf, placeOf }: Rearranged,
  layout: Layout,
  options: TableOptions,
): Table {
  const { name, origin } = raw;
  const suggestsDecimalComma = origin?.separator === ";";
  const headerPlace = { file: name };
  const start = { name, header, headerPlace, placeAt: placeOf, suggestsDecimalComma };
  const builder = new TableBuilder(start, layout, options);
  // Other formats store numbers as such, so a point in their labels is no sign of a locale.
  const isTyped = origin?.separator === undefined;
  let cells: readonly string[] = [];
  const cursor: Row = {
    text: (column) => cells[column],
    readNumber(column, into) {
      readNumber(cells[column], 0, cells[column].length, into);
      const hasPoint = into.shape === Shape.Point || into.shape === Shape.MaybePoint;
      if (isTyped && hasPoint) into.shape = Shape.Neutral;
    },
  };
  for (let row = 0; row < length; row++) {
    cells = cellsOf(row) ?? [];
    if (cells.length > 0) builder.add(cursor, row);
  }
  const table = builder.finish();
  const leftOut = new Map(raw.leftOut);
  for (const [reason, rows] of table.leftOut ?? [])
    leftOut.set(reason, (leftOut.get(reason) ?? 0) + rows);
  return {
    ...table,
    origin,
    leftOut,
    skippedRows: raw.skippedRows + table.skippedRows,
    warnings: [...raw.warnings, ...table.warnings],
  };
}
