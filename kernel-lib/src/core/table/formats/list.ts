import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { ChunkDecoder } from "../decode";
import { encodingAtStart } from "../encodings";
import { isJson, JsonReader } from "../read-json";
import type { Layout, Table } from "../table";
import { fio } from "./fio";
import { googleBenchmark } from "./google-benchmark";
import { hyperfine } from "./hyperfine";
import { prometheusAnswer } from "./prometheus-answer";
import { pytestBenchmark } from "./pytest-benchmark";
import { reframeLog } from "./reframe/log";
import { reframeRecords } from "./reframe/records";
import { reframeReport } from "./reframe/report";
import { sacctText } from "./sacct";
import { sacctJson } from "./sacct-json";
import type { FormatOptions, ToolFormat } from "./tool-format";

/** The first that recognises a file reads it. */
const TOOL_FORMATS: readonly ToolFormat[] = [
  reframeLog,
  reframeRecords,
  reframeReport,
  googleBenchmark,
  pytestBenchmark,
  fio,
  hyperfine,
  prometheusAnswer,
  sacctJson,
  sacctText,
];

/** How much of a file tells its format. */
export const BYTES_TO_TELL: number = 1 << 16;
const CHUNK_BYTES = 1 << 16;

export interface ByteReader {
  push(bytes: Uint8Array): void;
  finish(): Table | undefined;
}

export type OpenReader = (file: string, layout: Layout, options: FormatOptions) => ByteReader;

/** For a tool's format or other JSON. There is none for plain delimited text. */
export function readerFor(start: Uint8Array, options: FormatOptions): OpenReader | undefined {
  const text = new TextDecoder(encodingAtStart(start, options.encoding) ?? "UTF-8")
    .decode(start.subarray(0, BYTES_TO_TELL))
    .replace(/\r\n?/g, "\n");
  const format = TOOL_FORMATS.find((one) => one.recognises(text, options));
  if (format) return (...how) => decoding(format, ...how);
  return isJson(start) ? (...how) => new JsonReader(...how) : undefined;
}

/** The last step of every load. */
export function reconciled(tables: Table[]): Table[] {
  const steps = new Set(TOOL_FORMATS.flatMap(({ reconcile }) => reconcile ?? []));
  return [...steps].reduce((all, reconcile) => reconcile(all), tables);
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
