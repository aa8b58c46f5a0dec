import { Uint8ArrayList } from "uint8arraylist";
import { FleetlensError } from "../error";
import { BYTES_TO_TELL, readerFor, reconciled } from "./formats/list";
import { unpacked, type NamedBytes } from "./gzip";
import { DelimitedReader } from "./read-delimited";
import { readSheet, type Sheet, type SheetOptions } from "./read-sheet";
import type { Layout, Table } from "./table";
import { isWorkbook, sheetsOf } from "./workbook";

/** A file in memory. A workbook comes with its sheets, since only those take waiting for. */
export interface TableFile extends NamedBytes {
  readonly sheets?: readonly Sheet[];
}

export async function openTableFile(file: NamedBytes): Promise<TableFile> {
  const { name, bytes } = file;
  if (String.fromCharCode(...bytes.subarray(0, 4)) === "PAR1") {
    const remedy = "Read it in a notebook with readHistory, or save it as CSV.";
    throw new FleetlensError(`A Parquet file needs a kernel. ${remedy}`, { file: name });
  }
  return isWorkbook(bytes) ? { ...file, sheets: await sheetsOf(name, bytes) } : file;
}

/** Reads a workbook or, gzipped or not, delimited text, JSON or a tool's format. */
export function readBytes(
  { name, bytes, sheets }: TableFile,
  layout: Layout,
  options: SheetOptions,
): Table[] {
  if (sheets) return [readSheet(name, sheets, layout, options)];
  const start = startOf(name, bytes);
  try {
    const reader =
      readerFor(start, options)?.(name, layout, options) ??
      new DelimitedReader(name, layout, options);
    for (const piece of unpacked(name, bytes)) reader.push(piece);
    const table = reader.finish();
    return table ? reconciled([table]) : [];
  } catch (error) {
    layout.refuseKnown?.(name, start);
    throw error;
  }
}

function startOf(name: string, bytes: Uint8Array): Uint8Array {
  const start = new Uint8ArrayList();
  for (const piece of unpacked(name, bytes)) {
    start.append(piece);
    if (start.length >= BYTES_TO_TELL) break;
  }
  return start.subarray();
}
