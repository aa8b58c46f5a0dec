import { isMissing, textOf, timeOf } from "../shared/cells";
import { csvWriter, sortedOrder, type Cell, type Sorting, type TableColumn } from "./model";
import type { SourceColumn, TableSource } from "./source";

/** In characters. A file is sent in pieces, between which the kernel is free. */
const CSV_PIECE = 2e6;

/** All the rows of a table, in any order, however few of them its output stores. */
export class WholeTable {
  readonly columns: readonly TableColumn[];
  private sorted: { readonly sorting: Sorting; readonly order: Uint32Array } | undefined;

  constructor(private readonly source: TableSource) {
    this.columns = source.columns.map(({ name, type = "number", isIndex }) => ({
      title: name,
      type,
      ...(isIndex && { isIndex }),
    }));
  }

  *rows(from: number, to: number, sorting?: Sorting): Generator<Cell[]> {
    const { length, columns } = this.source;
    const order = sorting && this.orderBy(sorting);
    for (let position = from; position < Math.min(to, length); position++) {
      const row = order ? order[position] : position;
      yield columns.map((column) => cellOf(column, row));
    }
  }

  /** A piece of the CSV file, and the row at which the next one starts. */
  csv(from: number, sorting?: Sorting): { text: string; next: number } {
    const { header, lineOf } = csvWriter(this.columns, this.source.synthetic);
    let [text, next] = [from === 0 ? header : "", from];
    for (const row of this.rows(from, Infinity, sorting)) {
      text += lineOf(row);
      next += 1;
      if (text.length >= CSV_PIECE) break;
    }
    return { text, next };
  }

  private orderBy(sorting: Sorting): Uint32Array {
    const { column, descending } = sorting;
    if (this.sorted?.sorting.column !== column || this.sorted.sorting.descending !== descending) {
      const { length, columns } = this.source;
      const cellAt = (row: number): Cell => cellOf(columns[column], row);
      const order = sortedOrder(length, cellAt, this.columns[column].type, descending);
      this.sorted = { sorting, order };
    }
    return this.sorted.order;
  }
}

function cellOf({ type = "number", at }: SourceColumn, row: number): Cell {
  const value = at(row);
  if (type === "number" && typeof value === "number") return value;
  if (isMissing(value)) return null;
  if (type === "text") return typeof value === "string" ? value : textOf(value);
  if (type === "time") return Number.isNaN(timeOf(value)) ? null : timeOf(value);
  return typeof value === "bigint" && !Number.isSafeInteger(Number(value))
    ? String(value)
    : Number(value);
}
