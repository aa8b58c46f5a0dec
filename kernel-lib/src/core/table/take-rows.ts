import type { Column, Table } from "./table";

/** The table with these rows, which may repeat. Its texts all stay. */
export function takeRows(table: Table, rows: Uint32Array): Table {
  const { placeOf } = table;
  const columns = table.columns.map((column): Column => {
    if (column.kind === "skip") return column;
    if (column.kind === "text") return { ...column, codes: rows.map((row) => column.codes[row]) };
    const values = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) values[at] = column.values[rows[at]];
    const { cellUnits } = column;
    if (!cellUnits) return { ...column, values };
    const codes = Uint8Array.from(rows, (row) => cellUnits.codes[row]);
    return { ...column, values, cellUnits: { ...cellUnits, codes } };
  });
  const failed = table.failed && Uint8Array.from(rows, (row) => table.failed?.[row] ?? 0);
  return { ...table, columns, failed, length: rows.length, placeOf: (row) => placeOf(rows[row]) };
}
