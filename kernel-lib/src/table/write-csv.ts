export type CsvCell = string | number | boolean | null | undefined;

/** A row as its cells in column order, or as an object with the columns as keys. */
export type CsvRow = readonly CsvCell[] | object;

/** CSV with a header. Absent values and NaN become empty cells. */
export function toCsv(columns: readonly string[], rows: Iterable<CsvRow>): string {
  const lines = [toCsvLine(columns)];
  for (const row of rows) {
    const cells = Array.isArray(row)
      ? (row as CsvCell[])
      : columns.map((column) => (row as Record<string, CsvCell>)[column]);
    lines.push(toCsvLine(cells));
  }
  return lines.join("");
}

/** One line with its line break, for output too large to be one string. */
export function toCsvLine(cells: readonly CsvCell[]): string {
  return `${cells.map(formatCell).join(",")}\n`;
}

const FORMULA = /^(?:[\t\r]|\s*[=+\-@])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

function formatCell(cell: CsvCell): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (typeof cell !== "string") return String(cell);
  // A leading apostrophe makes a spreadsheet show the text instead of running it.
  const text = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
