import { readCounterTable } from "../counters/counter-table";
import type { Frame } from "../counters/frame";
import {
  MOST_RECORDING_BYTES,
  recordedFrames,
  samplesFromBytes,
  tooLarge,
} from "../counters/from-bytes";
import type { RecordedFile, RecordingOptions } from "../counters/from-bytes";
import { METRIC_OPTIONS } from "../counters/metrics";
import type { Sample } from "../counters/source";
import { FleetlensError } from "../support/error";
import { rejectUnknownOptions } from "../support/names";
import { badOption } from "../table/options";
import { readObjects } from "../table/read-objects";
import type { Topology } from "../topology/topology";
import { openFile } from "./files";
import { DEFAULT_TIMEOUT_SECONDS, isLocation, type Source } from "./read-tables";
import { isUrl, openUrl } from "./urls";

const OPTIONS = ["nodes", "cumulative", "timeZone", "dateOrder", "decimalMark", "skipBadRows"];

/** Reads recorded counters: tables, `perfquery` output, exporters' pages or answers of Prometheus. */
export async function readRecording(
  topology: Topology,
  source: Source,
  options: RecordingOptions = {},
): Promise<Frame[]> {
  rejectUnknownOptions(options, [...OPTIONS, ...METRIC_OPTIONS]);
  const cumulative: unknown = options.cumulative ?? [];
  if (!Array.isArray(cumulative)) throw badOption("cumulative", cumulative, "an array of names");
  const items: unknown = isLocation(source) ? [source] : source;
  if (!Array.isArray(items) || items.includes("")) {
    throw new FleetlensError(
      "Give the recording as a path, a URL, or an array of those or of rows.",
    );
  }
  let name = "recording";
  if (!items.every(isLocation)) {
    const samples = readCounterTable(
      (layout) => readObjects(name, items, layout, options),
      options.cumulative,
    );
    return recordedFrames(topology, samples, name, options);
  }
  const samples: Sample[][] = [];
  for (const location of items) {
    const file = await readWhole(location);
    if (items.length === 1) name = file.name;
    samples.push(samplesFromBytes(file, options));
  }
  return recordedFrames(topology, samples.flat(), name, options);
}

async function readWhole(location: string | URL): Promise<RecordedFile> {
  const { name, chunks } = isUrl(location)
    ? openUrl(location, DEFAULT_TIMEOUT_SECONDS)
    : openFile(location);
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of chunks) {
    if ((size += piece.length) > MOST_RECORDING_BYTES) throw tooLarge(name);
    pieces.push(piece);
  }
  return { name, bytes: Buffer.concat(pieces) };
}
