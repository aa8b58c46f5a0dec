import { Readable } from "node:stream";
import type { Layout, Table } from "../../core/table/table";
import { collected } from "../files/collect";
import type { OpenInput, SourceOptions } from "./format";
import { delimited, formatOf } from "./formats";
import { withInput } from "./read-tables";

/** A file in memory that may be a table, or text of some other kind. */
export interface HeldFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Reads it, as often as needed. Absent for plain text, which the caller has to make out. */
  readonly tables?: (layout: Layout) => Promise<Table[]>;
}

export function holdFile(
  location: string | URL,
  options: SourceOptions,
  checkSize: (name: string, bytes: number) => void,
): Promise<HeldFile> {
  return withInput(location, options, async (input) => {
    const { name } = input;
    const bytes = await collected(input.chunks, (size) => checkSize(name, size));
    const again = (): OpenInput => ({ ...input, chunks: Readable.from([bytes]) });
    const format = formatOf(input, options);
    if (format === delimited) return { name, bytes };
    return { name, bytes, tables: (layout) => format.read(again(), layout, options) };
  });
}
