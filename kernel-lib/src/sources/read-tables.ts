import { FleetlensError } from "../support/error";
import type { TableOptions } from "../table/options";
import { DelimitedReader } from "../table/read-delimited";
import { readObjects } from "../table/read-objects";
import type { Layout, Table } from "../table/table";
import { openFile, type ByteSource } from "./files";
import { gunzipped } from "./gunzip";
import { isUrl, openUrl } from "./urls";

/** A path or URL, several of those, or an array with an object per row. */
export type Source = string | URL | readonly (string | URL)[] | readonly object[];

export interface SourceOptions extends TableOptions {
  readonly timeoutSeconds?: number;
}

/** Sees the bytes of a file or URL as they are stored, and passes them on. */
export type Watcher = (source: ByteSource) => ByteSource;

export const DEFAULT_TIMEOUT_SECONDS = 300;

/** Reads each table of a source. `what` names it in messages, as in "the changelog". */
export async function readTables(
  what: string,
  source: Source,
  layout: Layout,
  options: SourceOptions,
  watch?: Watcher,
): Promise<Table[]> {
  const items: unknown = isLocation(source) ? [source] : source;
  if (!Array.isArray(items) || items.includes("")) {
    throw new FleetlensError(`Give the ${what} as a path, a URL, or an array of those or of rows.`);
  }
  if (!items.every(isLocation)) return [readObjects(what, items, layout, options)];

  const tables: Table[] = [];
  for (const location of items) {
    const { name, chunks } = openLocation(location, options.timeoutSeconds, watch);
    const reader = new DelimitedReader(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    tables.push(reader.finish());
  }
  return tables;
}

/** The bytes of a file or URL, unpacked if they are gzip. */
export function openLocation(
  location: string | URL,
  timeoutSeconds: number = DEFAULT_TIMEOUT_SECONDS,
  watch: Watcher = (source) => source,
): ByteSource {
  const { name, chunks } = watch(
    isUrl(location) ? openUrl(location, timeoutSeconds) : openFile(location),
  );
  return { name, chunks: gunzipped(name, chunks) };
}

export function isLocation(item: unknown): item is string | URL {
  return typeof item === "string" || item instanceof URL;
}
