import { FleetlensError, quote } from "../../core/error";
import { countOf } from "../../core/format";
import { linesOf, type Line, type TextFile } from "../../network/topology/formats/text-file";
import type { Matrix } from "./matrix";

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function cellsOf({ text }: Line): string[] {
  const separator = [";", ",", "\t"].find((candidate) => text.includes(candidate)) ?? / +/;
  return text.split(separator).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
}

/** Whether the file starts with a line of numbers, where a table of pairs has names. */
export function isSquare(file: TextFile): boolean {
  const [first] = linesOf(file) as Iterable<Line | undefined>;
  const cells = first ? cellsOf(first).slice(1).filter(Boolean) : [];
  return cells.length > 0 && cells.every((cell) => NUMBER.test(cell));
}

/** Row i has what rank i sends to each rank. Ranks may label the columns and rows, as pandas does. */
export function addSquare(matrix: Matrix, file: TextFile): void {
  const lines = [...linesOf(file)];
  const top = cellsOf(lines[0]);
  const ranks = lines.length - 1;
  const countsUp =
    top.length >= ranks && top.slice(-ranks).every((cell, rank) => cell === String(rank));
  const hasCorner = !NUMBER.test(top[0]);
  const rows =
    ranks > 0 && countsUp && (hasCorner || top.length === ranks) ? lines.slice(1) : lines;
  const hasLabels = rows !== lines && cellsOf(rows[0]).length > rows.length;
  matrix.measureIn("bytes", { file: file.name });
  for (const [source, line] of rows.entries()) {
    const cells = cellsOf(line);
    if (hasLabels && cells.shift() !== String(source)) {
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
    for (const [target, cell] of cells.entries()) {
      if (cell !== "" && !NUMBER.test(cell))
        throw new FleetlensError(`${quote(cell)} is not a number.`, line.place);
      matrix.add(source, target, Number(cell), () => line.place);
    }
  }
  refuseAmbiguous(rows, rows === lines);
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
