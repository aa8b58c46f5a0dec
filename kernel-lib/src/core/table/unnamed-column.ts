import { quote } from "../error";
import { areMostly, isMissing, isNumeral } from "./cell-looks";
import { detached } from "./growing";
import { isUnnamed } from "./pandas-names";
import type { PlainLines } from "./plain-lines";
import type { Row } from "./table";

export const SAMPLED_CELLS = 1000;

/** Keeps the first cells of a column that is not read, which tell whether its loss matters. */
export class FirstCells {
  readonly texts: string[] = [];

  add(row: Row, column: number): void {
    if (this.texts.length < SAMPLED_CELLS) this.texts.push(detached(row.text(column)));
  }

  addLines(lines: PlainLines, column: number): void {
    for (let line = 0; line < lines.count && this.texts.length < SAMPLED_CELLS; line++)
      this.add(lines.rowAt(line), column);
  }
}

/** The warning for a column with no name, if its first cells are numbers that number no rows. */
export function unnamedWarning(
  header: readonly string[],
  column: number,
  cells: readonly string[],
): string | undefined {
  const filled = cells.filter((text) => !isMissing(text));
  const example = filled.find(isNumeral);
  if (example === undefined || !areMostly(filled, isNumeral)) return undefined;
  const isIndex = header.slice(0, column).every(isUnnamed) || header[column].startsWith("__index");
  if (areRowNumbers(cells, isIndex)) return undefined;
  return (
    `Column ${column + 1} has no name, so it is not read, but it holds numbers such as ` +
    `${quote(example)}. To read it, name it in the header.`
  );
}

function areRowNumbers(cells: readonly string[], isIndex: boolean): boolean {
  if (!cells.every((text) => /^\d+$/.test(text))) return false;
  const numbers = cells.map(Number);
  if (!isIndex) return numbers.every((number, row) => number === row + Math.min(numbers[0], 1));
  // pandas keeps the numbers of rows that it filters, repeats, sorts or joins.
  return (
    numbers.every((number, row) => row === 0 || number >= numbers[row - 1]) ||
    new Set(numbers).size === numbers.length ||
    numbers.some((number) => number <= 1)
  );
}
