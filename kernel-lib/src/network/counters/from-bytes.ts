import { FleetlensError } from "../../core/error";
import type { TableOptions } from "../../core/table/options";
import { readDelimited } from "../../core/table/read-delimited";
import { zoneNamed } from "../../core/time/zones";
import { decodeFile } from "../topology/formats/text-file";
import type { Topology } from "../topology/topology";
import { counterNamed } from "./counter-names";
import { readCounterTable } from "./counter-table";
import { expositionReader } from "./exposition";
import type { Frame } from "./frame";
import { toFrames } from "./frame-builder";
import { joinSamples } from "./join-samples";
import { locator } from "./labelled-readings";
import type { MetricOptions } from "./metrics";
import { unmatchedNotes } from "./notes";
import { isPerfquery, readPerfquery } from "./perfquery";
import { placer } from "./placement";
import { parseAnswer } from "./prometheus-answer";
import type { Reading, Sample } from "./source";

export interface RecordingOptions extends TableOptions, MetricOptions {
  /** The topology's name for each name in the file that differs: `{ "Lid 12": "leaf3" }`. */
  readonly nodes?: Readonly<Record<string, string>>;
  /** A table's counters that are totals, besides those that end in `_total`. */
  readonly cumulative?: readonly string[];
  /** The sheet of a workbook, if several could be the table. */
  readonly sheet?: string;
}

export interface RecordedFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

const MOST_RECORDING_BYTES = 256e6;

/** The frames of a table, perfquery output, an exporter's page or an answer of Prometheus. */
export function framesFromBytes(
  topology: Topology,
  file: RecordedFile,
  options: RecordingOptions = {},
): Frame[] {
  return recordedFrames(topology, samplesFromBytes(file, options), file.name, options);
}

export function samplesFromBytes(
  { name, bytes }: RecordedFile,
  options: RecordingOptions,
): Sample[] {
  const { text } = decodeFile({ name, bytes, encoding: options.encoding }, checkRecordingSize);
  const stem = name
    .replace(/^.*[\\/]/, "")
    .replace(/(?:\.(?:txt|prom|json|metrics))?(?:\.gz)?$/, "");
  if (isPerfquery(text)) return readPerfquery(text, name, zoneNamed(options.timeZone));
  if (text.trimStart().startsWith("{")) return readAnswer(text, name, stem, options);
  if (/^(?:# (?:HELP|TYPE) \w|[\w:]+\{\w+=")/m.test(text)) {
    return [{ readings: expositionReader(options)(text, stem, name) }];
  }
  return readCounterTable(
    (layout) => readDelimited({ name, bytes }, layout, options),
    options.cumulative,
  );
}

export function recordedFrames(
  topology: Topology,
  samples: readonly Sample[],
  file: string,
  { nodes = {} }: RecordingOptions,
): Frame[] {
  const names = new Map([
    ...topology.nodes.flatMap(({ id, lids = [] }) =>
      lids.map((lid): [string, string] => [`Lid ${lid}`, id]),
    ),
    ...Object.entries(nodes),
  ]);
  const renamed = samples.map(({ readings = [], ...sample }) => ({
    ...sample,
    readings: readings.map((reading) => ({
      ...reading,
      node: names.get(reading.node) ?? reading.node,
    })),
  }));
  const joined = joinSamples(renamed.filter(({ readings }) => readings.length > 0));
  if (joined.length === 0)
    throw new FleetlensError("There are no counters in it. Check the file.", { file });
  const place = placer(topology);
  if (renamed.some(({ readings }) => readings.some((one) => place(one).nodes.length > 0))) {
    return toFrames(topology, joined);
  }
  const [cause] = unmatchedNotes(joined[0].readings ?? []);
  const remedy = "Check the topology, or give its names for these in the option nodes.";
  throw new FleetlensError(`${cause} ${remedy}`, { file });
}

export function checkRecordingSize(file: string, bytes: number): void {
  if (bytes <= MOST_RECORDING_BYTES) return;
  const cause = `The recording is past the limit of ${MOST_RECORDING_BYTES / 1e6} MB. Split it.`;
  throw new FleetlensError(cause, { file });
}

/** The result of a function such as `rate` has no metric's name, so it takes the file's. */
function readAnswer(text: string, file: string, stem: string, options: RecordingOptions): Sample[] {
  const answer = parseAnswer(text, file);
  if (!answer) {
    throw new FleetlensError(
      "This is not a whole answer of Prometheus's query API. Save it again.",
      { file },
    );
  }
  const locate = locator(options);
  const byTime = new Map<number, Reading[]>();
  for (const { labels, points } of answer.series) {
    const address = locate(labels);
    if (!address) continue;
    const describe = counterNamed(labels.__name__ || stem || "value", false);
    for (const [time, value] of points) {
      const readings = byTime.get(time) ?? [];
      readings.push({ ...address, ...describe(value), time });
      byTime.set(time, readings);
    }
  }
  return [...byTime].map(([time, readings]) => ({ time, readings, notes: answer.warnings }));
}
