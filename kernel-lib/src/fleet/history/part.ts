import type { Table, TextColumn } from "../../core/table/table";
import type { ColumnUses } from "./measurement-layout";

/** One table of measurements. Its rows are numbered from `offset` among those of all tables. */
export interface Part extends ColumnUses {
  readonly table: Table;
  readonly offset: number;
  /** Why each row's run failed, or "" if it did not. */
  readonly reasons?: TextColumn;
  /** Such as "2 nodes" for a row that a hostlist gave, and otherwise "". */
  readonly spans?: TextColumn;
}

/** A role's column, or one that has `fallback` in every row. */
export function textColumn(table: Table, column: number | undefined, fallback: string): TextColumn {
  if (column !== undefined) return table.columns[column] as TextColumn;
  return { kind: "text", codes: new Uint32Array(table.length), texts: [fallback] };
}
