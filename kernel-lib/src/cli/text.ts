import { printable } from "../core/printable";
import { toCsv } from "../core/table/write-csv";

export { printable };

export function warn(warning: string): void {
  console.error(`warning: ${printable(warning)}`);
}

export const linesOf = (lines: readonly string[]): string =>
  lines.map((line) => `${printable(line)}\n`).join("");

/** Lines whose cells are aligned in columns. */
export function formatTable(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join("  ")
      .trimEnd(),
  );
}

/** Rows as CSV, with one more column that labels them if they are synthetic. */
export function labelledCsv(
  columns: readonly string[],
  { rows, synthetic }: { readonly rows: readonly object[]; readonly synthetic: boolean },
): string {
  if (!synthetic) return toCsv(columns, rows);
  return toCsv(
    [...columns, "synthetic"],
    rows.map((row) => ({ ...row, synthetic })),
  );
}
