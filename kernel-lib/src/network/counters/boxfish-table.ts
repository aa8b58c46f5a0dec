import * as v from "valibot";
import { FleetlensError, quote, type Place } from "../../core/error";
import { countOf } from "../../core/format";
import { unknownName } from "../../core/names";
import { linksOf } from "../topology/find";
import type { BoxfishMeta, TableEntry } from "../topology/formats/boxfish-meta";
import { linesOf, type TextFile } from "../topology/formats/text-file";
import { parseYaml, shaped } from "../topology/formats/yaml";
import { nodeAt } from "../topology/grid";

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

export type RunTable = BoxfishTable & TableEntry;

/** For each node or link that a table has, its rows: one for each frame, in order. */
export type RowsByElement = ReadonlyMap<number, readonly number[]>;

/** Ids mean nothing by themselves: `located` is a table that gives each one's coordinates. */
export function rowsByElement(
  meta: BoxfishMeta,
  table: RunTable,
  located: RunTable,
): RowsByElement {
  const elements = elementsById(meta, located);
  const rows = new Map<number, number[]>();
  columnNamed(table, table.field).forEach((id, row) => {
    const element = elements.get(id);
    if (element === undefined) {
      const cause = `The id ${id} has no coordinates in ${located.name}.`;
      throw new FleetlensError(cause, table.placeOf(row));
    }
    if (!rows.get(element)?.push(row)) rows.set(element, [row]);
  });
  const [first] = rows.values();
  for (const own of rows.values()) {
    if (own.length === first.length) continue;
    throw new FleetlensError(
      `This id has ${countOf(own.length, "row")}, and the first has ${first.length}. ` +
        "Each needs one for every frame: the file may be cut short.",
      table.placeOf(own[own.length - 1]),
    );
  }
  return rows;
}

function elementsById(
  { topology, coordinates }: BoxfishMeta,
  table: RunTable,
): Map<number, number> {
  const sizes = topology.grid?.sizes ?? [];
  const locator = (names: readonly string[]): ((row: number) => number) => {
    const columns = names.map((name) => columnNamed(table, name));
    return (row) => {
      const point = columns.map((column) => column[row]);
      if (point.every((at, axis) => Number.isInteger(at) && at >= 0 && at < sizes[axis])) {
        return nodeAt(sizes, point);
      }
      const cause = `${point.join(",")} is outside the ${sizes.join("×")} machine of the meta file.`;
      throw new FleetlensError(cause, table.placeOf(row));
    };
  };
  const ofNodes = table.holds === "nodes";
  const source = locator(ofNodes ? coordinates.node : coordinates.source);
  const destination = ofNodes ? source : locator(coordinates.destination);
  const candidatesAt = (row: number): number[] => {
    const [from, to] = [source(row), destination(row)];
    return ofNodes ? [from] : linksOf(topology, from).filter((at) => topology.links.to[at] === to);
  };

  const elements = new Map<number, number>();
  const taken = new Set<number>();
  columnNamed(table, table.field).forEach((id, row) => {
    // On an axis of two nodes, both ports lead to the same neighbour: + comes first.
    const candidates = candidatesAt(row);
    const element = elements.get(id) ?? candidates.find((candidate) => !taken.has(candidate));
    if (element === undefined || !candidates.includes(element)) {
      const cause =
        candidates.length === 0
          ? "The two ends of this link are not neighbours."
          : `The id ${id} and its coordinates do not go together as they do in earlier rows.`;
      throw new FleetlensError(cause, table.placeOf(row));
    }
    elements.set(id, element);
    taken.add(element);
  });
  return elements;
}
