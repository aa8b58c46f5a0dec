import { printable } from "../core/printable";

export { printable };

export function warn(warning: string): void {
  console.error(`warning: ${printable(warning)}`);
}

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
