import { max, min } from "d3-array";
import type { NamedBytes } from "../../core/table/gzip";
import { readDelimited } from "../../core/table/read-delimited";
import {
  placeInSheet,
  readSheet,
  severalSheets,
  type Sheet,
  type SheetCell,
} from "../../core/table/read-sheet";
import { decodeFile, type Line } from "../../network/topology/formats/text-file";
import type { Matrix } from "./matrix";
import { addMonitoring, isMonitoring } from "./open-mpi";
import { addPairTable, PAIR_LAYOUT, type TrafficOptions } from "./pair-table";
import { addSquare } from "./square";
import { squareIn, tableLines } from "./square-lines";

/** Adds a file's traffic to a matrix. The content tells the format. */
export function addTrafficFile(matrix: Matrix, file: NamedBytes, options: TrafficOptions): void {
  const text = decodeFile({ ...file, encoding: options.encoding });
  if (isMonitoring(text)) return addMonitoring(matrix, text);
  const square = !namesPairColumns(text.text) && squareIn(() => tableLines(text));
  if (square) addSquare(matrix, file.name, square, options);
  else addPairTable(matrix, readDelimited(file, PAIR_LAYOUT, options));
}

/** Adds the sheet that was asked for, or else the table of pairs, or else the only square matrix. */
export function addTrafficSheet(
  matrix: Matrix,
  file: string,
  sheets: readonly Sheet[],
  options: TrafficOptions,
): void {
  const open = sheets.filter(({ name }) => name === (options.sheet ?? name));
  const hasPairs = open.some(({ rows }) => namesPairColumns(rows.slice(0, 100).join("\n")));
  const squares = (hasPairs ? [] : open).flatMap((sheet) => {
    const lines = squareIn(() => sheetLines(file, sheet, options));
    return lines ? [{ name: sheet.name, lines }] : [];
  });
  if (squares.length > 1) throw severalSheets(file, squares);
  if (squares.length === 1) addSquare(matrix, file, squares[0].lines, options);
  else addPairTable(matrix, readSheet(file, sheets, PAIR_LAYOUT, options));
}

/** From the first cell that is filled, since a table may stand anywhere on its sheet. */
function* sheetLines(
  file: string,
  { name, rows }: Sheet,
  { decimalMark = "." }: TrafficOptions,
): Generator<Line> {
  const starts = rows.map((row) => row.findIndex((cell) => cell !== null));
  const widths = rows.map((row) => row.findLastIndex((cell) => cell !== null) + 1);
  const [left, right] = [min(starts.filter((start) => start >= 0)), max(widths)];
  // With an exponent, a stored 1.234 cannot be taken for 1,234.
  const textOf = (cell: SheetCell): string =>
    typeof cell === "number"
      ? cell.toExponential().replace(".", decimalMark)
      : String(cell ?? "").replace(/[;|"\s]+/g, " ");
  const placeAt = placeInSheet(file, name);
  const top = widths.findIndex(Boolean);
  for (let at = top; top >= 0 && at < rows.length; at++)
    yield { text: rows[at].slice(left, right).map(textOf).join("|"), place: placeAt(at) };
}

/** The header may follow a title, or be written as a comment. */
function namesPairColumns(text: string): boolean {
  const lines = text.slice(0, 10_000).split("\n");
  return lines.some(
    (line) => line.split(/[,;\t|"#]/).filter((cell) => PAIR_LAYOUT.recognises(cell)).length > 1,
  );
}
