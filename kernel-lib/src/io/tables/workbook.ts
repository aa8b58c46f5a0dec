import { sum } from "d3-array";
import { unzipSync } from "fflate";
import { FleetlensError } from "../../core/error";
import { checkExpansion } from "../../core/table/gzip";
import { readSheet, type Sheet, type SheetCell } from "../../core/table/read-sheet";
import { collected } from "../files/collect";
import type { Format } from "./format";

const MOST_UNPACKED_BYTES = 500e6;
const MOST_CELLS = 50e6;
const ROWS_OF_EXCEL = 2 ** 20;

export const workbook: Format = {
  recognises: ({ start }) => String.fromCharCode(...start.subarray(0, 4)) === "PK\x03\x04",
  async read({ name, chunks }, layout, options) {
    const bytes = await collected(chunks, (size) => checkSize(name, size));
    return [readSheet(name, await sheetsOf(name, bytes), layout, options)];
  },
};

async function sheetsOf(file: string, bytes: Uint8Array): Promise<Sheet[]> {
  const library = await import("read-excel-file/universal");
  try {
    checkArchive(file, bytes);
    const sheets = await library.default(new Blob([bytes]), {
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
      checkSize(file, unpackedBytes);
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
  const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString("latin1");
  let [rows, columns] = [0, 1];
  for (const [, letters, digits] of xml.matchAll(/\sr\s*=\s*["']([A-Z]*)(\d+)/g)) {
    let column = 0;
    for (const letter of letters) column = column * 26 + parseInt(letter, 36) - 9;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(digits));
  }
  return rows > ROWS_OF_EXCEL ? Infinity : rows * columns;
}

function checkSize(file: string, size: number): void {
  if (size <= MOST_UNPACKED_BYTES) return;
  const limit = `${MOST_UNPACKED_BYTES / 1e6} MB unpacked`;
  throw new FleetlensError(`The workbook is past the limit of ${limit}. Save it as CSV.`, { file });
}
