import * as v from "valibot";
import { FleetlensError, quote, type Place } from "../support/error";
import { countOf } from "../support/format";
import { unknownName } from "../support/names";
import { linesOf, type TextFile } from "../topology/formats/text-file";
import { parseYaml, shaped } from "../topology/formats/yaml";

export interface BoxfishColumn {
  readonly name: string;
  /** A NumPy type, such as `int64`. */
  readonly type: string;
  readonly values: number[];
}

export interface BoxfishTable {
  readonly name: string;
  readonly columns: readonly BoxfishColumn[];
  readonly placeOf: (row: number) => Place;
}

const columnsSchema = v.array(v.tuple([v.string(), v.string()]));

/** Two YAML documents, the second a list of columns; then `...`; then rows with spaces between. */
export function readBoxfishTable(file: TextFile): BoxfishTable {
  const { name, text } = file;
  const end = /^\.\.\.[ \t]*$/m.exec(text)?.index;
  const head = text.slice(0, end ?? 0);
  const header = parseYaml({ name, text: head }).at(-1);
  if (!header) {
    const cause = 'A Boxfish table lists its columns, then has a line "...", then its rows.';
    throw new FleetlensError(cause, { file: name, line: 1 });
  }
  const columns = shaped(columnsSchema, header).map(([name, type]): BoxfishColumn => ({
    name,
    type,
    values: [],
  }));
  const endLine = head.split("\n").length;
  const lines: number[] = [];
  for (const { text: row, place } of linesOf(file)) {
    const { line = 0 } = place;
    if (line <= endLine) continue;
    const cells = row.split(/\s+/);
    if (cells.length !== columns.length) {
      const cause = `This row has ${countOf(cells.length, "value")} for ${columns.length} columns.`;
      throw new FleetlensError(`${cause} Correct it, or copy the file again.`, place);
    }
    columns.forEach((column, index) => column.values.push(numberOf(cells[index], column, place)));
    lines.push(line);
  }
  if (lines.length === 0) throw new FleetlensError("There are no rows.", { file: name });
  return { name, columns, placeOf: (row) => ({ file: name, line: lines[row] }) };
}

export function isNumeric({ type }: BoxfishColumn): boolean {
  return /^(?:u?int|float|double)/.test(type);
}

export function columnNamed({ name: file, columns }: BoxfishTable, name: string): number[] {
  const column = columns.find((candidate) => candidate.name === name && isNumeric(candidate));
  if (column) return column.values;
  const known = columns.filter(isNumeric).map((candidate) => candidate.name);
  throw unknownName("column of numbers", name, known, { file });
}

function numberOf(cell: string, column: BoxfishColumn, place: Place): number {
  const value = Number(cell);
  if (Number.isFinite(value) || /^nan$/i.test(cell) || !isNumeric(column)) return value;
  throw new FleetlensError(`${quote(cell)} is not a number.`, { ...place, column: column.name });
}
