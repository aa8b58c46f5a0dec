import { readerFor, type OpenReader } from "../../core/table/formats/list";
import { DelimitedReader } from "../../core/table/read-delimited";
import { readSheet } from "../../core/table/read-sheet";
import { checkWorkbookSize, isWorkbook, sheetsOf } from "../../core/table/workbook";
import { streamedParquet } from "../duckdb/parquet";
import { collected } from "../files/collect";
import type { Format, OpenInput, SourceOptions } from "./format";
import { scanner } from "./scanner";

const workbook: Format = {
  recognises: ({ start }) => isWorkbook(start),
  async read({ name, chunks }, layout, options) {
    const bytes = await collected(chunks, (size) => checkWorkbookSize(name, size));
    return [readSheet(name, await sheetsOf(name, bytes), layout, options)];
  },
};

export const delimited: Format = {
  recognises: () => true,
  async read({ name, chunks, file, recycle }, layout, options) {
    const reader = new DelimitedReader(name, layout, options, { scanner, bytes: file?.size });
    for await (const bytes of chunks) {
      reader.push(bytes);
      recycle?.(bytes);
    }
    return [reader.finish()];
  },
};

const readWith = (open: OpenReader): Format => ({
  recognises: () => true,
  async read({ name, chunks }, layout, options) {
    const reader = open(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    const table = reader.finish();
    return table ? [table] : [];
  },
});

export function formatOf(input: OpenInput, options: SourceOptions): Format {
  const binary = [streamedParquet, workbook].find((format) => format.recognises(input));
  if (binary) return binary;
  const open = readerFor(input.start, options);
  return open ? readWith(open) : delimited;
}
