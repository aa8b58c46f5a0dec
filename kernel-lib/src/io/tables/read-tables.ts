import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { FleetlensError } from "../../core/error";
import { encodingNamed } from "../../core/table/encodings";
import { BYTES_TO_TELL, reconciled } from "../../core/table/formats/list";
import { readObjects } from "../../core/table/read-objects";
import type { Layout, Table } from "../../core/table/table";
import { parquetFileAt, readParquet, type ParquetFile } from "../duckdb/parquet";
import { readSql } from "../duckdb/sql";
import { openFile, type ByteSource } from "../files/files";
import { gunzipped } from "../files/gunzip";
import { peek } from "../files/peek";
import { isUrl, openUrl } from "../http/urls";
import type { OpenInput, SourceOptions } from "./format";
import { formatOf } from "./formats";
import { readManyFiles } from "./many-files";
import { isSql, type SqlSource } from "./queries";
import { Strays } from "./strays";

/** A path or URL, several of those, an array with an object per row, or a query. */
export type Source = string | URL | readonly (string | URL)[] | readonly object[] | SqlSource;

/** Sees the bytes of a file or URL as they are stored, and passes them on. */
export type Watcher = (source: ByteSource) => ByteSource;

const DEFAULT_TIMEOUT_SECONDS = 300;
const MANY_FILES = 50;

/** Reads each table of a source. `what` names it in messages, as in "the changelog". */
export async function readTables(
  what: string,
  source: Source,
  layout: Layout,
  options: SourceOptions,
  watch?: Watcher,
): Promise<Table[]> {
  if (isSql(source)) return [await readSql(source, layout, options)];
  const items: unknown = isLocation(source) ? [source] : source;
  if (!Array.isArray(items) || items.includes("")) {
    throw new FleetlensError(`Give the ${what} as a path, a URL, or an array of those or of rows.`);
  }
  if (!items.every(isLocation)) return [readObjects(what, items, layout, options)];

  const archive: ParquetFile[] = [];
  const strays = new Strays(items);
  const read = (input: OpenInput): Promise<Table[]> =>
    strays.read(input.name, layout, async (watched) => {
      try {
        return await formatOf(input, options).read(input, watched, options);
      } catch (error) {
        if (error instanceof FleetlensError) layout.refuseKnown?.(input.name, input.start);
        throw error;
      }
    });
  const readAlone = async (location: string | URL): Promise<Table[]> => {
    const parquet = parquetFileAt(location);
    if (!parquet) return withInput(location, options, read, watch);
    archive.push(parquet);
    // DuckDB reads the file itself, so a watcher is shown the bytes apart.
    if (watch)
      await finished(Readable.from(openLocation(location, options, watch).chunks).resume());
    return [];
  };
  const paths = items.filter(isCsvPath);
  const isMany = layout.mayJoin !== undefined && paths.length >= MANY_FILES;
  const tables = isMany ? await readManyFiles(paths, layout, options, readAlone, watch) : [];
  for (const location of items) {
    if (!isMany || !isCsvPath(location)) tables.push(...(await readAlone(location)));
  }
  if (archive.length > 0) tables.push(await readParquet(archive, layout, options));
  return strays.settle(reconciled(tables));
}

/** Opens a file or URL for the length of `use`. */
export async function withInput<Result>(
  location: string | URL,
  options: SourceOptions,
  use: (input: OpenInput) => Promise<Result>,
  watch?: Watcher,
): Promise<Result> {
  const source = openLocation(location, options, watch);
  const { start, chunks, close } = await peek(source.chunks, BYTES_TO_TELL);
  try {
    return await use({ ...source, start, chunks });
  } finally {
    await close();
  }
}

/** The bytes of a file or URL, unpacked if they are gzip. */
export function openLocation(
  location: string | URL,
  options: SourceOptions = {},
  watch: Watcher = (source) => source,
): ByteSource {
  // A misspelt name is refused before any reading, whatever the file turns out to be.
  encodingNamed(options.encoding);
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = options;
  const stored = isUrl(location) ? openUrl(location, timeoutSeconds) : openFile(location);
  return {
    ...stored,
    chunks: gunzipped(stored.name, followed({ ...stored, ...watch(stored) }, options)),
  };
}

async function* followed(
  { name, chunks, file }: ByteSource,
  { signal, onProgress }: SourceOptions,
): AsyncIterable<Uint8Array> {
  let bytesRead = 0;
  signal?.throwIfAborted();
  for await (const chunk of chunks) {
    yield chunk;
    onProgress?.({ file: name, bytesRead: (bytesRead += chunk.length), totalBytes: file?.size });
    signal?.throwIfAborted();
  }
}

export function isLocation(item: unknown): item is string | URL {
  return typeof item === "string" || item instanceof URL;
}

function isCsvPath(location: string | URL): location is string {
  return typeof location === "string" && location.endsWith(".csv") && !isUrl(location);
}
