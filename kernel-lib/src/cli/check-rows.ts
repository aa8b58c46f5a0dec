import { RESULT_COLUMNS, type ResultRow } from "../detect/rows";
import { toCsvLine, type CsvCell } from "../table/write-csv";

function cellOf(row: ResultRow, column: (typeof RESULT_COLUMNS)[number]): CsvCell {
  return column === "time" ? row.time.toISOString() : row[column];
}

export function* csvLines(rows: Iterable<ResultRow>): Generator<string> {
  yield toCsvLine(RESULT_COLUMNS);
  for (const row of rows) yield toCsvLine(RESULT_COLUMNS.map((column) => cellOf(row, column)));
}

/** One array, with a row on each line. */
export function* jsonLines(rows: Iterable<ResultRow>): Generator<string> {
  let separator = "";
  yield "[";
  for (const row of rows) {
    const record: Record<string, CsvCell> = {};
    for (const column of RESULT_COLUMNS) record[column] = cellOf(row, column);
    yield `${separator}\n${JSON.stringify(record)}`;
    separator = ",";
  }
  yield "\n]\n";
}
