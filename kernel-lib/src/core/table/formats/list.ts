import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { ChunkDecoder } from "../decode";
import { encodingAtStart } from "../encodings";
import type { TextOptions } from "../options";
import { isJson, JsonReader } from "../read-json";
import type { Layout, Table } from "../table";
import { reframeLog } from "./reframe-log";
import type { FormatOptions, ToolFormat } from "./tool-format";

/** The first that recognises a file reads it. */
const TOOL_FORMATS: readonly ToolFormat[] = [reframeLog];

/** How much of a file tells its format. */
export const BYTES_TO_TELL: number = 1 << 16;
const CHUNK_BYTES = 1 << 16;

export interface ByteReader {
  push(bytes: Uint8Array): void;
  finish(): Table | undefined;
}

export type OpenReader = (file: string, layout: Layout, options: FormatOptions) => ByteReader;

/** For a tool's format or other JSON. There is none for plain delimited text. */
export function readerFor(start: Uint8Array, { encoding }: TextOptions): OpenReader | undefined {
  const text = new TextDecoder(encodingAtStart(start, encoding) ?? "UTF-8")
    .decode(start.subarray(0, BYTES_TO_TELL))
    .replace(/\r\n?/g, "\n");
  const format = TOOL_FORMATS.find((one) => one.recognises(text));
  if (format) return (...how) => decoding(format, ...how);
  return isJson(start) ? (...how) => new JsonReader(...how) : undefined;
}

function decoding(
  format: ToolFormat,
  file: string,
  layout: Layout,
  options: FormatOptions,
): ByteReader {
  const decoder = new ChunkDecoder(file, options.encoding);
  const reader = format.open(file, layout, options);
  return {
    push(bytes) {
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
        reader.push(decoder.decode(bytes.subarray(start, start + CHUNK_BYTES)));
      }
    },
    finish() {
      reader.push(decoder.decode());
      const table = reader.finish();
      return { ...table, origin: table.origin && { ...table.origin, encoding: decoder.encoding } };
    },
  };
}
