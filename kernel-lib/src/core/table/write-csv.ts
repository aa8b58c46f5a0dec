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
export function toCsvLine(cells: readonly CsvCell[], separator = ",", lineEnd = "\n"): string {
  return cells.map((cell) => formatCell(cell, separator)).join(separator) + lineEnd;
}

const FORMULA = /^(?:[\t\r]|\s*[=+\-@])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** A leading apostrophe makes a spreadsheet show the text instead of running it. */
export function guarded(text: string): string {
  return FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

function formatCell(cell: CsvCell, separator: string): string {
  if (cell === null || cell === undefined || Number.isNaN(cell)) return "";
  if (typeof cell !== "string") return String(cell);
  const text = guarded(cell);
  const needsQuotes = /[",;\t\r\n]/.test(text) || text.includes(separator);
  return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
}
