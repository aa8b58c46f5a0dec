import type { SheetOptions } from "../../core/table/read-sheet";
import type { Layout, Table } from "../../core/table/table";
import type { ByteSource } from "../files/files";

/** How far the reading of one file has come. */
export interface FileProgress {
  readonly file: string;
  /** As stored, before any unpacking. */
  readonly bytesRead: number;
  /** Not known for a pipe or a URL. */
  readonly totalBytes?: number;
  /** Of Parquet and queries, which count rows instead of bytes. */
  readonly rowsRead?: number;
}

export interface SourceOptions extends SheetOptions {
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FileProgress) => void;
}

/** A file, URL or pipe that is open, and unpacked if it was gzip. */
export interface OpenInput extends ByteSource {
  /** The first 64 kB or more, if there are that many. `chunks` yields them too. */
  readonly start: Uint8Array;
}

/** One way of storing a table. */
export interface Format {
  recognises(input: OpenInput): boolean;
  read(input: OpenInput, layout: Layout, options: SourceOptions): Promise<Table[]>;
}
