import type { Column, Narrowing, Table, TextColumn, ValueColumn } from "../table/table";

/** The table with only the rows and columns that are wanted. Its texts all stay. */
export function selectRows(table: Table, narrowing: Narrowing): Table {
  const wanted = table.columns.map((column, index): Column =>
    narrowing.unwanted.includes(index) && column.kind === "number" ? { kind: "skip" } : column,
  );
  const rows = wantedRows(table, narrowing);
  if (!rows) return { ...table, columns: wanted };
  const { placeOf } = table;
  const columns = wanted.map((column): Column => {
    if (column.kind === "skip") return column;
    if (column.kind === "text") return { ...column, codes: rows.map((row) => column.codes[row]) };
    const values = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) values[at] = column.values[rows[at]];
    return { ...column, values };
  });
  return { ...table, columns, length: rows.length, placeOf: (row) => placeOf(rows[row]) };
}

/** Undefined if that is all of them. */
function wantedRows(table: Table, { names, period }: Narrowing): Uint32Array | undefined {
  const isLeftOut = new Uint8Array(table.length);
  for (const { column, accepts } of names) {
    const { codes, texts } = table.columns[column] as TextColumn;
    const isAccepted = texts.map(accepts);
    for (let row = 0; row < codes.length; row++) if (!isAccepted[codes[row]]) isLeftOut[row] = 1;
  }
  const { values: times } = table.columns[period.column] as ValueColumn;
  for (let row = 0; row < times.length; row++) {
    if (times[row] < period.since || times[row] >= period.until) isLeftOut[row] = 1;
  }
  if (!isLeftOut.includes(1)) return undefined;
  const rows = new Uint32Array(table.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (!isLeftOut[row]) rows[count++] = row;
  return rows.slice(0, count);
}
