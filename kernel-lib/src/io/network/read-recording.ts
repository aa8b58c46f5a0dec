import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { arrayOfNames, checkValues, rejectUnknownOptions } from "../../core/options";
import { readObjects } from "../../core/table/read-objects";
import {
  counterLayout,
  largeColumns,
  readCounterTable,
  samplesOf,
} from "../../network/counters/counter-table";
import type { Frame } from "../../network/counters/frame";
import {
  checkRecordingSize,
  recordedFrames,
  samplesFromBytes,
  type RecordingOptions,
} from "../../network/counters/from-bytes";
import { METRIC_OPTIONS } from "../../network/counters/metrics";
import type { Sample } from "../../network/counters/source";
import { aTopology, type Topology } from "../../network/topology/topology";
import { expand, tablesAmong } from "../files/expand";
import { holdFile, type HeldFile } from "../tables/hold-file";
import { isLocation, type Source } from "../tables/read-tables";

const OPTIONS = [
  "nodes",
  "cumulative",
  "timeZone",
  "dateOrder",
  "decimalMark",
  "encoding",
  "skipBadRows",
  "sheet",
];

/** Reads recorded counters: tables, InfiniBand tools' output, exporters' pages or answers of Prometheus. */
export async function readRecording(
  topology: Topology,
  source: Source,
  options: RecordingOptions = {},
): Promise<Frame[]> {
  checkArgument("readRecording", topology, aTopology);
  rejectUnknownOptions(options, [...OPTIONS, ...METRIC_OPTIONS]);
  checkValues(options, { cumulative: arrayOfNames });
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
  const locations = await expand(items, recordingsAmong);
  for (const location of locations) {
    const file = await holdFile(location, options, checkRecordingSize);
    if (locations.length === 1) name = file.name;
    samples.push(await samplesIn(topology, file, options));
  }
  return recordedFrames(topology, samples.flat(), name, options);
}

async function samplesIn(
  topology: Topology,
  file: HeldFile,
  options: RecordingOptions,
): Promise<Sample[]> {
  if (!file.tables || isAnswer(file.bytes)) return samplesFromBytes(topology, file, options);
  const table = (await file.tables(counterLayout())).at(0);
  if (!table) return [];
  const large = largeColumns(table);
  const texts = large.length > 0 ? await file.tables(counterLayout(large)) : [];
  return samplesOf(table, texts.at(0), options.cumulative);
}

/** An answer of Prometheus is JSON too, but no table. */
function isAnswer(bytes: Uint8Array): boolean {
  const start = String.fromCharCode(...bytes.subarray(0, 4096).filter((byte) => byte > 0));
  return /"(?:resultType|errorType)"\s*:|"result"\s*:\s*\[\s*\{\s*"metric"\s*:\s*\{/.test(start);
}

/** Besides tables, a folder may hold exporters' pages and the output of InfiniBand's tools. */
export function recordingsAmong(files: readonly string[]): string[] {
  const tables = new Set(tablesAmong(files));
  return files.filter(
    (file) =>
      tables.has(file) || /\.(?:txt|prom|metrics|perfquery|ibqueryerrors)(?:\.gz)?$/.test(file),
  );
}
