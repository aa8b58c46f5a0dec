import { sum } from "d3-array";
import { unzipSync } from "fflate";
import { FleetlensError } from "../error";
import { checkExpansion } from "./gzip";
import type { Sheet, SheetCell } from "./read-sheet";

const MOST_UNPACKED_BYTES = 500e6;
const MOST_CELLS = 50e6;
const ROWS_OF_EXCEL = 2 ** 20;

export function isWorkbook(start: Uint8Array): boolean {
  return String.fromCharCode(...start.subarray(0, 4)) === "PK\x03\x04";
}

export async function sheetsOf(file: string, bytes: Uint8Array): Promise<Sheet[]> {
  const library = await import("read-excel-file/universal");
  try {
    checkArchive(file, bytes);
    const sheets = await library.default(new Blob([bytes.slice()]), {
      parseNumber,
    });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((row) => row.map(cellOf)),
    }));
  } catch (error) {
    if (error instanceof FleetlensError) throw error;
    const cause = "This is a damaged workbook, or another kind of zip archive.";
    throw new FleetlensError(`${cause} Save it again as xlsx or CSV, or unpack it.`, { file });
  }
}

/** A long integer stays text, which keeps all its digits. */
function parseNumber(text: string): number | string {
  return /^-?\d{16,}$/.test(text) || Number.isNaN(Number(text)) ? text : Number(text);
}

/** A date in a workbook has no zone, so it becomes text that has none either. */
function cellOf(cell: unknown): SheetCell {
  if (typeof cell !== "object" || cell === null) return cell as SheetCell;
  // The library rounds fractions of a day down, which can leave a second 1 ms short.
  const time = Number(cell);
  const date = new Date((time + 1) % 1000 === 0 ? time + 1 : time);
  return Number.isNaN(Number(date)) ? "Invalid Date" : date.toISOString().slice(0, -1);
}

/** The library holds all the text, and fills in every cell up to the farthest one. */
function checkArchive(file: string, bytes: Uint8Array): void {
  let unpackedBytes = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      checkExpansion(file, bytes.length, (unpackedBytes += originalSize), "save it as CSV");
      checkWorkbookSize(file, unpackedBytes);
      return false;
    },
  });
  const parts = unzipSync(bytes, { filter: ({ name }) => name.endsWith(".xml") });
  const cells = sum(Object.values(parts), (part) => cellsSpanned(part));
  if (cells <= MOST_CELLS) return;
  throw new FleetlensError(
    `The sheets span more than the limit of ${MOST_CELLS / 1e6} million cells. ` +
      "Delete any stray cells far from the table, or save it as CSV.",
    { file },
  );
}

function cellsSpanned(part: Uint8Array): number {
  const xml = new TextDecoder().decode(part);
  let [rows, columns] = [0, 1];
  for (const [, letters, digits] of xml.matchAll(/\sr\s*=\s*["']([A-Z]*)(\d+)/g)) {
    let column = 0;
    for (const letter of letters) column = column * 26 + parseInt(letter, 36) - 9;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(digits));
  }
  return rows > ROWS_OF_EXCEL ? Infinity : rows * columns;
}

export function checkWorkbookSize(file: string, size: number): void {
  if (size <= MOST_UNPACKED_BYTES) return;
  const limit = `${MOST_UNPACKED_BYTES / 1e6} MB unpacked`;
  throw new FleetlensError(`The workbook is past the limit of ${limit}. Save it as CSV.`, { file });
}
