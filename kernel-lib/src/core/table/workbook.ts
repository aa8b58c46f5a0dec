import { sum } from "d3-array";
import { unzipSync, zipSync, type Unzipped } from "fflate";
import { FleetlensError } from "../error";
import { DAY } from "../time/zones";
import { checkExpansion } from "./gzip";
import type { Sheet, SheetCell } from "./read-sheet";
import { columnNumber, countsFrom1904, mendedParts, mergesOf, type Merge } from "./workbook-parts";

const MOST_UNPACKED_BYTES = 500e6;
const MOST_CELLS = 50e6;
const ROWS_OF_EXCEL = 2 ** 20;
const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAYS_TO_1904 = 1462;
/** A day number below this would be a date before 1928, so it is a duration or a time of day. */
const LONGEST_DURATION = 10_000 * DAY;

export function isWorkbook(start: Uint8Array): boolean {
  return String.fromCharCode(...start.subarray(0, 4)) === "PK\x03\x04";
}

/** A cell with an error, such as `#DIV/0!`, is empty unless `keepsErrors` makes it text. */
export async function sheetsOf(
  file: string,
  bytes: Uint8Array,
  { keepsErrors = false }: { keepsErrors?: boolean } = {},
): Promise<Sheet[]> {
  const library = await import("read-excel-file/universal");
  try {
    const parts = checkedParts(file, bytes);
    const mended = mendedParts(parts, keepsErrors);
    const archive =
      Object.keys(mended).length > 0 ? zipSync({ ...parts, ...mended }, { level: 0 }) : bytes;
    const sheets = await library.default(new Blob([archive.slice()]), { parseNumber });
    const extraDays = countsFrom1904(parts) ? DAYS_TO_1904 : 0;
    const allMerges = mergesOf(parts);
    // A sheet that is only a chart has no data.
    const worksheets = sheets.filter(({ data }) => Array.isArray(data));
    return worksheets.map(({ sheet, data }, index) => {
      const rows = data.map((row) => row.map((cell) => cellOf(cell, extraDays)));
      const merges = allMerges.at(index) ?? [];
      for (const merge of merges) fillDown(rows, merge);
      return { name: sheet, rows, merges, extraDays };
    });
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
function cellOf(cell: unknown, extraDays: number): SheetCell {
  if (typeof cell !== "object" || cell === null) return cell as SheetCell;
  // The library rounds fractions of a day down, which can leave a second 1 ms short.
  const time = Number(cell);
  const exact = (time + 1) % 1000 === 0 ? time + 1 : time;
  if (exact - DAY_ZERO < LONGEST_DURATION) return clockText(exact - DAY_ZERO);
  const date = new Date(exact + extraDays * DAY);
  return Number.isNaN(Number(date)) ? "Invalid Date" : date.toISOString().slice(0, -1);
}

function clockText(milliseconds: number): string {
  const size = Math.abs(milliseconds);
  const hours = String(Math.floor(size / 3_600_000)).padStart(2, "0");
  const rest = new Date(size % 3_600_000).toISOString().slice(13, -1).replace(".000", "");
  return `${milliseconds < 0 ? "-" : ""}${hours}${rest}`;
}

/** A merged cell holds for each of its rows. A row that has nothing else stays empty. */
function fillDown(rows: SheetCell[][], { top, left, bottom }: Merge): void {
  const cell = rows.at(top)?.at(left) ?? null;
  if (cell === null) return;
  for (const row of rows.slice(top + 1, bottom + 1)) {
    if (row.some((other) => other !== null)) row[left] = cell;
  }
}

/** The library holds all the text, and fills in every cell up to the farthest one. */
function checkedParts(file: string, bytes: Uint8Array): Unzipped {
  let unpackedBytes = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      checkExpansion(file, bytes.length, (unpackedBytes += originalSize), "save it as CSV");
      checkWorkbookSize(file, unpackedBytes);
      return false;
    },
  });
  const parts = unzipSync(bytes, { filter: ({ name }) => /\.(?:xml|rels)$/.test(name) });
  const cells = sum(Object.values(parts), (part) => cellsSpanned(part));
  if (cells <= MOST_CELLS) return parts;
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
    columns = Math.max(columns, columnNumber(letters));
    rows = Math.max(rows, Number(digits));
  }
  return rows > ROWS_OF_EXCEL ? Infinity : rows * columns;
}

export function checkWorkbookSize(file: string, size: number): void {
  if (size <= MOST_UNPACKED_BYTES) return;
  const limit = `${MOST_UNPACKED_BYTES / 1e6} MB unpacked`;
  throw new FleetlensError(`The workbook is past the limit of ${limit}. Save it as CSV.`, { file });
}
