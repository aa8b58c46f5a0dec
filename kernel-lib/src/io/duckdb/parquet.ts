import { closeSync, createWriteStream, openSync, readSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import { compareNaturally } from "../../core/names";
import type { ColumnKind, Layout, Table } from "../../core/table/table";
import { openFile } from "../files/files";
import { withScratchFolder } from "../files/scratch";
import { isUrl } from "../http/urls";
import type { Format, SourceOptions } from "../tables/format";
import { durationColumns } from "./arrow-schema";
import { sqlName, sqlText, withDatabase, type Database } from "./duckdb";
import { columnsOf, isTime, titleOf, type SqlColumn } from "./query";
import { readRelation } from "./table";

export interface ParquetFile {
  readonly name: string;
  readonly path: string;
}

const ROWS_A_FILE = 2 ** 32;
/** The mark is followed by binary data, unlike a header whose first column is PAR1. */
const MARK = /^PAR1[^\t\n\r -~]/;

const isParquet = (start: Uint8Array): boolean =>
  MARK.test(String.fromCharCode(...start.subarray(0, 5)));

/** Parquet from a URL or a pipe. Its index comes last, so it is saved first. */
export const streamedParquet: Format = {
  recognises: ({ start }) => isParquet(start),
  read: ({ name, chunks }, layout, options) =>
    withScratchFolder(async (folder) => {
      const file = { name, path: path.join(folder, "download.parquet") };
      await pipeline(chunks, createWriteStream(file.path));
      return [await readParquet([file], layout, options)];
    }),
};

/** The file, if DuckDB can read it where it is. */
export function parquetFileAt(location: string | URL): ParquetFile | undefined {
  if (isUrl(location)) return undefined;
  const { name, file } = openFile(location);
  if (!file) return undefined;
  const start = new Uint8Array(5);
  try {
    const descriptor = openSync(file.path, "r");
    readSync(descriptor, start, 0, start.length, 0);
    closeSync(descriptor);
  } catch {
    // Reading it as any other file explains the fault.
    return undefined;
  }
  return isParquet(start) ? { name, path: file.path } : undefined;
}

/** Reads files as one table. A folder named `cluster=dahu` gives the files in it that column. */
export function readParquet(
  unsorted: readonly ParquetFile[],
  layout: Layout,
  options: SourceOptions,
): Promise<Table> {
  const files = [...unsorted].sort((a, b) => compareNaturally(a.name, b.name));
  const others = files.length > 1 ? ` and ${countOf(files.length - 1, "more file")}` : "";
  const keys = new Set(files.flatMap(partitionKeys));
  // DuckDB takes each path as a pattern.
  const paths = files.map((file) => sqlText(file.path.replace(/[*?[]/g, "[$&]")));
  const from =
    `read_parquet([${paths.join(", ")}], union_by_name = true, ` +
    `hive_partitioning = ${String(keys.size > 0)}${keys.size > 0 ? ", hive_types_autocast = false" : ""})`;
  return withDatabase(files[0].name + others, options.signal, async (database) => {
    const columns = await withDurations(database, await columnsOf(database, from), files, paths);
    const relation = {
      format: "Parquet",
      from,
      columns: withoutSpareKeys(withTimeIndex(columns, layout), keys, layout),
      isRepeatable: true,
      origin: `file_index::DOUBLE * ${ROWS_A_FILE} + file_row_number`,
      placeOf: (origin: number) => ({
        file: `${files[Math.floor(origin / ROWS_A_FILE)].name}, row ${(origin % ROWS_A_FILE) + 1}`,
      }),
    };
    return readRelation(database, relation, layout, options);
  });
}

/** Each file has its own unit: pandas 2 writes nanoseconds, and pandas 3 and Polars microseconds. */
async function withDurations(
  database: Database,
  columns: readonly SqlColumn[],
  files: readonly ParquetFile[],
  paths: readonly string[],
): Promise<readonly SqlColumn[]> {
  if (!columns.some(({ type }) => type === "BIGINT")) return columns;
  const schemas = await database.rows(
    `SELECT file_name, decode(value) FROM parquet_kv_metadata([${paths.join(", ")}]) ` +
      `WHERE key = 'ARROW:schema'::BLOB`,
  );
  const ticksByPath = new Map(
    schemas.map(([file, schema]) => {
      try {
        return [file, durationColumns(schema)];
      } catch {
        const cause = "The types of its columns are damaged. Write the file again.";
        throw new FleetlensError(cause, { file });
      }
    }),
  );
  return columns.map((column) => {
    const ticks = files.map((file) => ticksByPath.get(file.path)?.get(column.name));
    if (ticks.every((count) => count === undefined)) return column;
    const ofFile = `[${ticks.map((count) => count ?? 1).join(", ")}][1 + floor("fleetlens origin" / ${ROWS_A_FILE})::INTEGER]`;
    return { ...column, seconds: `(${sqlName(column.name)}::DOUBLE / ${ofFile})` };
  });
}

/** pandas' index of times often has no name. It is the time, if the table needs one. */
function withTimeIndex(columns: readonly SqlColumn[], layout: Layout): readonly SqlColumn[] {
  const index = columns.findIndex((one) => /^__index_level_\d+__$/.test(one.name) && isTime(one));
  if (index < 0 || planFor(columns, layout)?.includes("time")) return columns;
  const titled = columns.with(index, { ...columns[index], title: "time" });
  return planFor(titled, layout) ? titled : columns;
}

function partitionKeys(file: ParquetFile): string[] {
  const folders = path.dirname(file.path).split(path.sep);
  return folders.flatMap((folder) => /^([^=]+)=[^=]*$/.exec(folder)?.[1] ?? []);
}

/** `year=2020` is no metric, and `date=2020-03-01` is no rival to the time in the files. */
function withoutSpareKeys(
  all: readonly SqlColumn[],
  keys: ReadonlySet<string>,
  layout: Layout,
): readonly SqlColumn[] {
  const undated = all.filter(({ name }) => !(keys.has(name) && /^date$/i.test(name)));
  for (const columns of [all, undated]) {
    const kinds = planFor(columns, layout);
    if (kinds && layout.isRaw?.(columns.map(({ name }) => name.trim()))) {
      // Only their cells could tell what the other keys are for.
      const hasTime = columns.some((column) => !keys.has(column.name) && isTime(column));
      const isSpare = (name: string): boolean => /^(?:year|month|day|hour|date)$/i.test(name);
      return columns.filter(({ name }) => !(hasTime && keys.has(name) && isSpare(name)));
    }
    if (kinds) return columns.filter(({ name }, at) => !keys.has(name) || kinds[at] !== "number?");
  }
  return all;
}

function planFor(columns: readonly SqlColumn[], layout: Layout): readonly ColumnKind[] | undefined {
  const header = columns.map(titleOf);
  try {
    return layout.plan(header, {});
  } catch (error) {
    if (error instanceof FleetlensError) return undefined;
    throw error;
  }
}
