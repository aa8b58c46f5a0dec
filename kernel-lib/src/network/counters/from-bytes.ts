import { group } from "d3-array";
import { FleetlensError } from "../../core/error";
import type { TableOptions } from "../../core/table/options";
import { readDelimited } from "../../core/table/read-delimited";
import { decodeFile, type TextFile } from "../topology/formats/text-file";
import type { Topology } from "../topology/topology";
import { counterNamed } from "./counter-names";
import { readCounterTable } from "./counter-table";
import { expositionReader, isExposition } from "./exposition";
import type { Frame } from "./frame";
import { toFrames } from "./frame-builder";
import { combinationOf } from "./gauges";
import { joinSamples } from "./join-samples";
import { locator, scrapedOnce } from "./labelled-readings";
import type { MetricOptions } from "./metrics";
import { unmatchedNotes } from "./notes";
import { placer } from "./placement";
import { withNodeNames } from "./port-counters";
import { readToolOutput, stemOf } from "./port-files";
import { lidNames } from "./port-index";
import { portSamples } from "./port-samples";
import { isSavedAnswer, readSavedAnswer } from "./prometheus-answer";
import { seriesKey } from "./rates";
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

/** The frames of a table, an InfiniBand tool's output, an exporter's page or an answer of Prometheus. */
export function framesFromBytes(
  topology: Topology,
  file: RecordedFile,
  options: RecordingOptions = {},
): Frame[] {
  return recordedFrames(topology, samplesFromBytes(topology, file, options), file.name, options);
}

export function samplesFromBytes(
  topology: Topology,
  { name, bytes }: RecordedFile,
  options: RecordingOptions,
): Sample[] {
  const file = decodeFile({ name, bytes, encoding: options.encoding }, checkRecordingSize);
  const ports = readToolOutput(file, options);
  if (ports) return portSamples(topology, withNodeNames(ports, options.nodes));
  if (isSavedAnswer(file.text)) return readAnswer(file, options);
  if (isExposition(file.text)) {
    return pageSamples(expositionReader(options)(file.text, stemOf(file), name));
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
  const names = new Map([...lidNames(topology), ...Object.entries(nodes)]);
  const renamed = samples.map(({ readings = [], ...sample }) => ({
    ...sample,
    readings: readings.map((reading) => ({
      ...reading,
      node: names.get(reading.node) ?? reading.node,
    })),
  }));
  const joined = joinSamples(renamed.filter(({ readings }) => readings.length > 0));
  if (joined.length === 0) {
    const remedy = "Check the file. For an exporter's other metrics, give the option metrics.";
    throw new FleetlensError(`There are no counters in it. ${remedy}`, { file });
  }
  const place = placer(topology);
  const matches = (one: Reading): boolean =>
    place(one, combinationOf(one) !== undefined).nodes.length > 0;
  if (renamed.some(({ readings }) => readings.some(matches))) {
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

/** A page is one sample, unless it has a series at several times. */
function pageSamples(readings: readonly Reading[]): Sample[] {
  const series = [...group(readings, seriesKey).values()];
  if (series.every((own) => own.every(({ time }) => time === own[0].time))) return [{ readings }];
  return [...group(readings, ({ time }) => time)].map(([time, own]) => ({ time, readings: own }));
}

/** The result of a function such as `rate` has no metric's name, so it takes the file's. */
function readAnswer(file: TextFile, options: RecordingOptions): Sample[] {
  const answer = readSavedAnswer(file);
  const locate = locator(options);
  const byTime = new Map<number, Reading[]>();
  const byName = group(answer.series, ({ labels }) => labels.__name__ || stemOf(file) || "value");
  for (const [name, series] of byName) {
    const describe = counterNamed(name, options.cumulative?.includes(name) ?? false);
    for (const { labels, points } of scrapedOnce(series, locate)) {
      const address = locate(labels);
      if (!address) continue;
      for (const [time, value] of points) {
        const readings = byTime.get(time) ?? [];
        readings.push({ ...address, ...describe(value), time });
        byTime.set(time, readings);
      }
    }
  }
  return [...byTime].map(([time, readings]) => ({ time, readings, notes: answer.warnings }));
}
