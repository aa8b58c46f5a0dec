import { toCsvLine, type CsvCell } from "../core/table/write-csv";
import { RESULT_COLUMNS, resultCells, type ResultRow } from "../fleet/detect/rows";

/** Text around rows that come in batches, a cluster at a time. */
export interface RowWriter {
  lines(rows: Iterable<ResultRow>): Iterable<string>;
  readonly end: string;
}

export function csvWriter(): RowWriter {
  let isFirst = true;
  return {
    *lines(rows) {
      if (isFirst) yield toCsvLine(RESULT_COLUMNS);
      isFirst = false;
      for (const row of rows) yield toCsvLine(resultCells(row));
    },
    end: "",
  };
}

/** One array, with a row on each line. */
export function jsonWriter(): RowWriter {
  let [opening, separator] = ["[", ""];
  return {
    *lines(rows) {
      yield opening;
      opening = "";
      for (const row of rows) {
        const record: Record<string, CsvCell> = {};
        resultCells(row).forEach((cell, index) => (record[RESULT_COLUMNS[index]] = cell));
        yield `${separator}\n${JSON.stringify(record)}`;
        separator = ",";
      }
    },
    end: "\n]\n",
  };
}
