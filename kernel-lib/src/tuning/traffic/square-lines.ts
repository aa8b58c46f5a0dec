import { readNumber, Shape } from "../../core/table/numbers";
import { splitQuoted } from "../../core/table/quoted";
import { linesOf, type Line, type TextFile } from "../../network/topology/formats/text-file";

const MOST_TITLE_LINES = 100;
/** A spreadsheet's error, such as `#DIV/0!`, at the start of a row. */
const FIRST_CELL_ERROR = /^#(?:N\/A|NV|[A-Z/0]+[!?])(?=[,;|\t])/gm;

/** A comma beside another separator is a decimal or a thousands mark. */
export const separatorOf = ({ text }: Line): string | undefined =>
  [";", "\t", "|", ","].find((candidate) => text.includes(candidate));

export function cellsOf(line: Line): string[] {
  const separator = separatorOf(line);
  const cells = separator ? splitQuoted(line.text, 0, separator).cells : line.text.split(/ +/);
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}

export function numberIn(cell: string): number {
  const reading = { value: NaN, shape: Shape.Missing as number };
  readNumber(cell, 0, cell.length, reading);
  return reading.value;
}

export const isNumber = (cell: string): boolean => Number.isFinite(numberIn(cell));

/** A label may be written as its numbers are, such as `1.0` or `1e+00`. */
export const countsFrom = (first: number, cells: readonly string[]): boolean =>
  cells.every((cell, at) => numberIn(cell) === first + at);

const filledCells = (line: Line): string[] => cellsOf(line).filter(Boolean);

/** The first cell may be a corner, with any text or none. */
function isNumeric(line: Line): boolean {
  const cells = cellsOf(line).slice(1).filter(Boolean);
  return cells.length > 0 && cells.every(isNumber);
}

/** How many lines stand above the numbers, if none of them is as full as a header of pairs is. */
function titleLength(lines: Iterable<Line>): number | undefined {
  const above: Line[] = [];
  for (const line of lines) {
    if (isNumeric(line)) {
      const width = cellsOf(line).length;
      const full = above.findIndex(
        (one) => separatorOf(one) === separatorOf(line) && filledCells(one).length >= width,
      );
      if (full < 0) return above.length;
      // A first row with a bad cell is still a row.
      return 2 * cellsOf(above[full]).filter(isNumber).length > width ? full : undefined;
    }
    if (above.push(line) > MOST_TITLE_LINES) break;
  }
  return undefined;
}

/** The lines of a text, with the cells at their edges safe from being taken for a comment or a margin. */
export function* tableLines({ name, text }: TextFile): Generator<Line> {
  const hasEmptyEdge = /^\t/m.test(text) && /^\d/m.test(text);
  const separated = hasEmptyEdge ? text.replaceAll("\t", "|") : text;
  yield* linesOf({ name, text: separated.replace(FIRST_CELL_ERROR, '"$&"') });
}

/** The lines of the matrix. Undefined unless numbers follow any title, where a table of pairs has names. */
export function squareIn(lines: () => Iterable<Line>): Line[] | undefined {
  const title = titleLength(lines());
  return title === undefined
    ? undefined
    : withoutLastSeparators(withoutMargins([...lines()], title));
}

/** Without the title and the empty lines around it. With no title, one that is needed is a silent rank. */
function withoutMargins(all: readonly Line[], title: number): Line[] {
  let [start, end] = [title, all.length];
  const width = cellsOf(all[start]).length;
  const hasText = (line: Line): boolean => !filledCells(line).every(isNumber);
  while (end - start > width && filledCells(all[end - 1]).length === 0) end--;
  if (!all.slice(0, start).some(hasText)) start = Math.max(0, Math.min(start, end - width));
  return all.slice(start, end);
}

/** A program that prints a separator after every cell leaves an empty column that is no rank's. */
function withoutLastSeparators(lines: Line[]): Line[] {
  const top = cellsOf(lines[0]);
  const isHeader = countsFrom(0, top.slice(0, -1));
  const isSurplus = top.length > lines.length || (isHeader && top.length === lines.length);
  return isSurplus && lines.every(({ text }) => /[,;|]$/.test(text))
    ? lines.map(({ text, place }) => ({ text: text.slice(0, -1), place }))
    : lines;
}
