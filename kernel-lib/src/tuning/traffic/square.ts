import { FleetlensError, type Place } from "../../core/error";
import { countOf } from "../../core/format";
import { finishColumns } from "../../core/table/finish-columns";
import { NumberColumnBuilder } from "../../core/table/number-column";
import { readNumber, Shape } from "../../core/table/numbers";
import type { TableOptions } from "../../core/table/options";
import { splitQuoted } from "../../core/table/quoted";
import type { Row, ValueColumn } from "../../core/table/table";
import { linesOf, type Line, type TextFile } from "../../network/topology/formats/text-file";
import type { Matrix } from "./matrix";

const MOST_TITLE_LINES = 100;

/** A comma beside another separator is a decimal or a thousands mark. */
const separatorOf = ({ text }: Line): string | undefined =>
  [";", "\t", "|", ","].find((candidate) => text.includes(candidate));

function cellsOf(line: Line): string[] {
  const separator = separatorOf(line);
  const cells = separator ? splitQuoted(line.text, 0, separator).cells : line.text.split(/ +/);
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}

function numberIn(cell: string): number {
  const reading = { value: NaN, shape: Shape.Missing as number };
  readNumber(cell, 0, cell.length, reading);
  return reading.value;
}

const isNumber = (cell: string): boolean => Number.isFinite(numberIn(cell));

/** A label may be written as its numbers are, such as `1.0` or `1e+00`. */
const countsFrom = (first: number, cells: readonly string[]): boolean =>
  cells.every((cell, at) => numberIn(cell) === first + at);

const filledCells = (line: Line): string[] => cellsOf(line).filter(Boolean);

/** The first cell may be a corner, with any text or none. */
function isNumeric(line: Line): boolean {
  const cells = cellsOf(line).slice(1).filter(Boolean);
  return cells.length > 0 && cells.every(isNumber);
}

/** How many lines stand above the numbers, if none of them is as full as a header of pairs is. */
function titleLength(file: TextFile): number | undefined {
  const above: Line[] = [];
  for (const line of linesOf(file)) {
    if (isNumeric(line)) {
      const width = cellsOf(line).length;
      const isTitle = (one: Line): boolean =>
        separatorOf(one) !== separatorOf(line) || filledCells(one).length < width;
      return above.every(isTitle) ? above.length : undefined;
    }
    if (above.push(line) > MOST_TITLE_LINES) break;
  }
  return undefined;
}

/** Whether the file starts, below any title, with a line of numbers, where a table of pairs has names. */
export function isSquare(file: TextFile): boolean {
  return titleLength(file) !== undefined;
}

/** Without the title and the empty lines around it. With no title, one that is needed is a silent rank. */
function matrixLines(file: TextFile): Line[] {
  const all = [...linesOf(file)];
  let [start, end] = [titleLength(file) ?? 0, all.length];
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

/** Row i has what rank i sends to each rank. Ranks may label the columns and rows, as pandas does. */
export function addSquare(matrix: Matrix, file: TextFile, options: TableOptions): void {
  const lines = withoutLastSeparators(matrixLines(file));
  const top = cellsOf(lines[0]);
  const ranks = lines.length - 1;
  const countsUp = top.length >= ranks && countsFrom(0, top.slice(-ranks));
  const hasCorner = !isNumber(top[0]);
  const rows =
    ranks > 0 && countsUp && (hasCorner || top.length === ranks) ? lines.slice(1) : lines;
  if (rows === lines && hasCorner) refuseOtherLabels(lines);
  const hasLabels = rows !== lines && cellsOf(rows[0]).length > rows.length;
  matrix.measureIn("bytes", { file: file.name });
  const volumes = new NumberColumnBuilder();
  for (const [source, line] of rows.entries()) {
    const cells = cellsOf(line);
    if (hasLabels && numberIn(cells.shift() ?? "") !== source) {
      throw new FleetlensError(
        `This row should be rank ${source}'s. Put the rows in the order of the columns.`,
        line.place,
      );
    }
    if (cells.length !== rows.length) {
      throw new FleetlensError(
        `The row has ${countOf(cells.length, "cell")}, but a square matrix of ${countOf(rows.length, "row")} needs ${rows.length}. ` +
          "If each row is a pair of ranks, add the header source,target,bytes.",
        line.place,
      );
    }
    const row = textRow(cells.map((cell) => cell || "0"));
    for (const target of cells.keys()) volumes.add(row, target);
  }

  const placeOf = (cell: number): Place => rows[Math.floor(cell / rows.length)].place;
  const { columns, faults } = finishColumns([volumes], {
    ...{ name: file.name, header: [], kinds: ["count"], warnings: matrix.warnings },
    ...{ options, placeOf, suggestsDecimalComma: separatorOf(rows[0]) === ";" },
  });
  if (faults.length > 0) throw new FleetlensError(faults[0].cause, placeOf(faults[0].row));
  (columns[0] as ValueColumn).values.forEach((volume, cell) => {
    matrix.add(Math.floor(cell / rows.length), cell % rows.length, volume, () => placeOf(cell));
  });
  refuseAmbiguous(rows, rows === lines);
}

/** Labels that are not the ranks from 0 would pass for the volumes of one more rank. */
function refuseOtherLabels(lines: readonly Line[]): void {
  const edges = [cellsOf(lines[0]).slice(1), lines.slice(1).map((line) => cellsOf(line)[0])];
  const isLabels = (cells: readonly string[]): boolean =>
    cells.length > 1 && (countsFrom(0, cells) || countsFrom(1, cells));
  if (!edges.some(isLabels)) return;
  throw new FleetlensError(
    "The first row and column look like labels, but are not both the ranks 0, 1, 2 and so on. " +
      "Number them so, or remove them. If they are volumes, write 0 in the first cell.",
    lines[0].place,
  );
}

function textRow(cells: readonly string[]): Row {
  return {
    text: (column) => cells[column],
    readNumber: (column, into) => readNumber(cells[column], 0, cells[column].length, into),
  };
}

/** Three bare rows of three could as well be pairs, unless their diagonal is empty. */
function refuseAmbiguous(rows: readonly Line[], isBare: boolean): void {
  if (!isBare || rows.length !== 3 || rows.every((row, rank) => Number(cellsOf(row)[rank]) === 0))
    return;
  throw new FleetlensError(
    "These could be three pairs or a square matrix. Add the header source,target,bytes or 0,1,2.",
    rows[0].place,
  );
}
