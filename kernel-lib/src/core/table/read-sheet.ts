import { FleetlensError, quote, type Place } from "../error";
import { unknownName } from "../names";
import { badOption, theOption } from "../options";
import type { TableOptions } from "./options";
import { isPlanned, isReadAsItStands } from "./raw-table";
import { ObjectRow } from "./read-objects";
import { STACK_ROWS, stackedHeader } from "./stacked-header";
import type { Layout, Table } from "./table";
import { TableBuilder } from "./table-builder";
import type { Merge } from "./workbook-parts";

const ROWS_SEARCHED = 100;

export type SheetCell = string | number | boolean | null;

export interface Sheet {
  readonly name: string;
  readonly rows: readonly (readonly SheetCell[])[];
  readonly merges?: readonly Merge[];
  /** What its day numbers lack of the usual ones, if it counts from 1904. */
  readonly extraDays?: number;
}

export interface SheetOptions extends TableOptions {
  readonly sheet?: string;
  /** For a log, which has no option: a word that the name of its sheet holds. */
  readonly sheetWord?: string;
}

/** Reads the sheet that was asked for, or else the only one that has the columns needed. */
export function readSheet(
  file: string,
  sheets: readonly Sheet[],
  layout: Layout,
  options: SheetOptions,
): Table {
  const { name, rows, merges = [], extraDays } = chooseSheet(file, sheets, layout, options);
  const placeAt = placeInSheet(file, name);
  const found = findHeader(rows, layout);
  const { header, index: headerIndex } = withGroups(found, rows, merges);
  const start = { name: file, header, headerPlace: placeAt(headerIndex), placeAt, extraDays };
  const builder = new TableBuilder(start, layout, options);
  const cursor = new ObjectRow(header.map((_, column) => String(column)));
  for (let index = headerIndex + 1; index < rows.length; index++) {
    const row = rows[index];
    const isHeader = header.every((title, column) => textOf(row[column]) === title);
    if (isHeader || row.every((cell) => textOf(cell) === "")) continue;
    cursor.cells = row;
    builder.add(cursor, index);
  }
  return { ...builder.finish(), origin: { format: `xlsx, sheet ${quote(name)}` } };
}

function chooseSheet(
  file: string,
  sheets: readonly Sheet[],
  layout: Layout,
  { sheet, sheetWord }: SheetOptions,
): Sheet {
  if (sheet !== undefined) {
    if (typeof sheet !== "string") throw badOption("sheet", sheet, "the name of a sheet");
    const named = sheets.find(({ name }) => name === sheet);
    if (named) return named;
    throw unknownName(
      "sheet",
      sheet,
      sheets.map(({ name }) => name),
      { file },
    );
  }
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  if (filled.length === 0) throw new FleetlensError("The workbook is empty.", { file });
  const headerOf = ({ rows }: Sheet): string[] => findHeader(rows, layout).header;
  const plain = filled.filter((one) => isReadAsItStands(layout, headerOf(one)));
  const mayBeRaw = (one: Sheet): boolean =>
    isPlanned(layout, headerOf(one)) && headerOf(one).some((name) => layout.recognises(name));
  const fitting = plain.length > 0 ? plain : filled.filter(mayBeRaw);
  const named = fitting.filter(({ name }) => sheetWord && name.toLowerCase().includes(sheetWord));
  if (named.length === 1) return named[0];
  // If none fits, reading the first says what it lacks.
  if (fitting.length <= 1) return fitting.at(0) ?? filled[0];
  throw severalSheets(file, fitting, sheetWord);
}

export function severalSheets(
  file: string,
  fitting: readonly Pick<Sheet, "name">[],
  sheetWord?: string,
): FleetlensError {
  const remedy = sheetWord
    ? `Put ${quote(sheetWord)} in the name of just one.`
    : `Choose one with ${theOption("sheet")}.`;
  const names = fitting.map(({ name }) => quote(name)).join(", ");
  return new FleetlensError(`Several sheets could be the table: ${names}. ${remedy}`, { file });
}

/** The row with the most known column names, then the most cells. Those above it are titles. */
function findHeader(rows: Sheet["rows"], layout: Layout): { header: string[]; index: number } {
  const first = rows.slice(0, STACK_ROWS).map((row) => row.map(textOf));
  const stacked = stackedHeader(first, layout);
  if (stacked) return { header: stacked.header, index: stacked.rows - 1 };
  let best = { header: [] as string[], index: 0, rank: 0 };
  for (const [index, row] of rows.slice(0, ROWS_SEARCHED).entries()) {
    const header = row.map(textOf);
    const known = new Set(header.filter((name) => layout.recognises(name))).size;
    const filled = header.filter(
      (name, at) => name !== "" || (at === 0 && header.length === 2),
    ).length;
    const rank = known > 0 ? known + filled / 1e7 : Math.min(filled, 2) / 4;
    if (rank > best.rank) best = { header, index, rank };
  }
  const width = best.header.findLastIndex((name) => name !== "") + 1;
  return { header: best.header.slice(0, width), index: best.index };
}

/** In a header of two rows, `power` over `min` and `max` gives `power.min` and `power.max`. */
function withGroups(
  found: { header: string[]; index: number },
  rows: Sheet["rows"],
  merges: readonly Merge[],
): { header: string[]; index: number } {
  const tall = merges.find(
    ({ top, bottom }) => bottom === top + 1 && (top === found.index || bottom === found.index),
  );
  if (!tall) return found;
  const groups = merges.filter(({ top, bottom }) => top === tall.top && bottom === top);
  const header = (rows.at(tall.bottom) ?? []).map((cell, column) => {
    const group = groups.find(({ left, right }) => left <= column && column <= right);
    const above = textOf(rows[tall.top][group?.left ?? column]);
    return [...new Set([above, textOf(cell)])].filter(Boolean).join(".");
  });
  const width = header.findLastIndex((name) => name !== "") + 1;
  return width === 0 ? found : { header: header.slice(0, width), index: tall.bottom };
}

function textOf(cell: SheetCell | undefined): string {
  return String(cell ?? "")
    .replace(/\s+/g, " ")
    .trim();
}

export function placeInSheet(file: string, sheet: string): (index: number) => Place {
  return (index) => ({ file: `${file}, sheet ${quote(sheet)}, row ${index + 1}` });
}
