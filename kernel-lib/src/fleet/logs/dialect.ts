import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { FleetlensError } from "../../core/error";
import { isGzip } from "../../core/table/gzip";
import type { TableOptions } from "../../core/table/options";
import { readDelimited } from "../../core/table/read-delimited";
import { isJson } from "../../core/table/read-json";
import type { Layout, Table } from "../../core/table/table";
import { timeWriter, type TimeWriter } from "../../core/table/time-style";
import { textColumn } from "../history/part";
import { changelogLayout, logRoleOf, outlierLayout, type LogRole } from "../history/read-logs";
import type { LogKind } from "./rows";

/** A log file, and how to read it. */
export interface LogTarget {
  readonly file: string;
  readonly kind: LogKind;
  readonly options: TableOptions;
}

/** How a log is written, so that more rows can be written alike. */
export interface LogDialect {
  readonly separator: string;
  readonly encoding: string;
  readonly lineEnd: string;
  readonly endsInLineEnd: boolean;
  /** Of each column; undefined for one that is the user's own. */
  readonly roles: readonly (LogRole | undefined)[];
  readonly writeTime: TimeWriter;
  readonly rowCount: number;
}

const LAYOUTS = { changelog: changelogLayout, outliers: outlierLayout };
const FREE_TEXT = /^(?:comments?|notes?|reason|remarks?)$/i;

export function readLog(
  { file, kind, options }: LogTarget,
  bytes: Uint8Array,
  layout: Layout = LAYOUTS[kind],
): Table {
  return readDelimited({ name: file, bytes }, { ...layout, cannotSkip: true }, options);
}

/** Every cell as it was typed. */
export function readLogText(target: LogTarget, bytes: Uint8Array): Table {
  return readLog(target, bytes, {
    recognises: (name) => LAYOUTS[target.kind].recognises(name),
    plan: (header) => header.map(() => "text"),
  });
}

export function cellsOf(table: Table, column: number): string[] {
  if (column < 0) return [];
  const { codes, texts } = textColumn(table, column, "");
  return Array.from({ length: table.length }, (_, row) => texts[codes[row]]);
}

export function dialectOf(target: LogTarget, bytes: Uint8Array): LogDialect {
  refuseOtherFormats(target.file, bytes);
  const table = readLog(target, bytes);
  const { separator = ",", encoding = "UTF-8" } = table.origin ?? {};
  const roles = table.header.map((_, column) => logRoleOf(table, column));
  const freeText = table.header.findIndex((name) => FREE_TEXT.test(name));
  if (!roles.includes("description") && freeText >= 0) roles[freeText] = "description";
  // Unlike ChunkDecoder, this leaves line ends as they are.
  const text = new TextDecoder(encoding).decode(bytes);
  return {
    separator,
    encoding,
    lineEnd: text.match(/\r\n?|\n/g)?.at(-1) ?? "\n",
    endsInLineEnd: /[\r\n]$/.test(text),
    roles,
    writeTime: timeWriter(
      cellsOf(readLogText(target, bytes), roles.indexOf("date")),
      target.options,
    ),
    rowCount: table.length,
  };
}

function refuseOtherFormats(file: string, bytes: Uint8Array): void {
  const refuse = (format: string, remedy: string): never => {
    throw new FleetlensError(`Rows cannot be added to ${format}. ${remedy}`, { file });
  };
  if (isGzip(bytes) || /\.gz$/i.test(file))
    refuse("a gzip file", "Unpack it, and name the result.");
  if (isJson(bytes) || /\.(?:nd)?jsonl?$/i.test(file)) refuse("JSON", "Save the log as CSV.");
  if (/\.(?:xls[xm]?|ods|parquet)$/i.test(file))
    refuse("a workbook or a Parquet file", "Save the log as CSV.");
}
