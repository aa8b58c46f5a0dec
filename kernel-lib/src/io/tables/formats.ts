import { DelimitedReader } from "../../core/table/read-delimited";
import { isJson, JsonReader } from "../../core/table/read-json";
import { isReframeLog, ReframeReader } from "../../core/table/read-reframe";
import { readSheet } from "../../core/table/read-sheet";
import { checkWorkbookSize, isWorkbook, sheetsOf } from "../../core/table/workbook";
import { streamedParquet } from "../duckdb/parquet";
import { collected } from "../files/collect";
import type { Format, OpenInput } from "./format";

const workbook: Format = {
  recognises: ({ start }) => isWorkbook(start),
  async read({ name, chunks }, layout, options) {
    const bytes = await collected(chunks, (size) => checkWorkbookSize(name, size));
    return [readSheet(name, await sheetsOf(name, bytes), layout, options)];
  },
};

export const reframe: Format = {
  recognises: ({ start }) => isReframeLog(start),
  async read({ name, chunks }, layout, options) {
    const reader = new ReframeReader(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    return [reader.finish()];
  },
};

export const delimited: Format = {
  recognises: () => true,
  async read({ name, chunks }, layout, options) {
    const reader = new DelimitedReader(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    return [reader.finish()];
  },
};

const json: Format = {
  recognises: ({ start }) => isJson(start),
  async read({ name, chunks }, layout, options) {
    const reader = new JsonReader(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    const table = reader.finish();
    return table ? [table] : [];
  },
};

/** The first that recognises an input reads it. */
const FORMATS: readonly Format[] = [streamedParquet, workbook, json, reframe];

export function formatOf(input: OpenInput): Format {
  return FORMATS.find((format) => format.recognises(input)) ?? delimited;
}
