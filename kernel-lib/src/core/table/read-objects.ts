import { FleetlensError, type Place } from "../error";
import { isDate } from "../time/option";
import { readNumber, Shape, type NumberReading } from "./numbers";
import type { TableOptions } from "./options";
import type { Layout, Row, Table } from "./table";
import { TableBuilder } from "./table-builder";

/** Reads an array with an object per row. The columns are the keys that any row has. */
export function readObjects(
  name: string,
  rows: readonly unknown[],
  layout: Layout,
  options: TableOptions,
): Table {
  const placeAt = (position: number): Place => ({ file: `${name}, row ${position}` });
  const keys = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (typeof row !== "object" || row === null || Array.isArray(row)) {
      const cause =
        'A row must be an object, such as { node: "1", time: "2020-03-01", power: 95 }.';
      throw new FleetlensError(cause, placeAt(index + 1));
    }
    for (const key of Object.keys(row)) keys.add(key);
  }
  const cursor = new ObjectRow([...keys]);
  const header = [...keys].map((key) => key.trim());
  const start = { name, header, headerPlace: { file: name }, placeAt };
  const builder = new TableBuilder(start, layout, options);
  for (const [index, row] of rows.entries()) {
    cursor.cells = layout.adapt?.(row as object) ?? (row as object);
    builder.add(cursor, index + 1);
  }
  return builder.finish();
}

export class ObjectRow implements Row {
  cells: object = {};

  constructor(private readonly keys: readonly string[]) {}

  text(column: number): string {
    const cell = this.cell(column);
    if (typeof cell === "string") return cell.trim();
    if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
    if (typeof cell === "number" || typeof cell === "bigint" || typeof cell === "boolean") {
      return String(cell);
    }
    if (!isDate(cell)) return Object.prototype.toString.call(cell);
    return Number.isNaN(Number(cell)) ? "Invalid Date" : cell.toISOString();
  }

  readNumber(column: number, into: NumberReading): void {
    const cell = this.cell(column);
    if (typeof cell === "number") {
      into.value = cell;
      into.shape = Number.isNaN(cell) ? Shape.Missing : Shape.Neutral;
    } else {
      const text = this.text(column);
      readNumber(text, 0, text.length, into);
    }
  }

  private cell(column: number): unknown {
    const key = this.keys[column];
    return Object.hasOwn(this.cells, key)
      ? (this.cells as Record<string, unknown>)[key]
      : undefined;
  }
}

/** A row in which each array has become the text that `format` makes of its items. */
export function withListsAsText(row: object, format: (items: string[]) => string): object {
  return Object.fromEntries(
    Object.entries(row).map(([key, cell]: [string, unknown]) => [
      key,
      Array.isArray(cell) ? format(cell.map(String)) : cell,
    ]),
  );
}
