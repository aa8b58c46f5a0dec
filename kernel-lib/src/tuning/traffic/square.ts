import { FleetlensError, type Place } from "../../core/error";
import { countOf } from "../../core/format";
import { finishColumns } from "../../core/table/finish-columns";
import { NumberColumnBuilder } from "../../core/table/number-column";
import { readNumber } from "../../core/table/numbers";
import type { TableOptions } from "../../core/table/options";
import type { Row, ValueColumn } from "../../core/table/table";
import type { Line } from "../../network/topology/formats/text-file";
import type { Matrix } from "./matrix";
import { cellsOf, countsFrom, isNumber, numberIn, separatorOf } from "./square-lines";

/** Row i has what rank i sends to each rank. Ranks may label the columns and rows, as pandas does. */
export function addSquare(
  matrix: Matrix,
  name: string,
  lines: readonly Line[],
  options: TableOptions,
): void {
  const top = cellsOf(lines[0]);
  const ranks = lines.length - 1;
  const countsUp = top.length >= ranks && countsFrom(0, top.slice(-ranks));
  const hasCorner = !isNumber(top[0]);
  const rows =
    ranks > 0 && countsUp && (hasCorner || top.length === ranks) ? lines.slice(1) : lines;
  if (rows === lines && hasCorner) refuseOtherLabels(lines);
  const hasLabels = rows !== lines && cellsOf(rows[0]).length > rows.length;
  matrix.measureIn("bytes", { file: name });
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
    ...{ name, header: [], kinds: ["count"], warnings: matrix.warnings },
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
