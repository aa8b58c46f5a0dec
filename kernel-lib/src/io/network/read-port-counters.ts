import { FleetlensError } from "../../core/error";
import { checkOptions, isRecord, isText, oneOf, rule } from "../../core/options";
import type { TextOptions } from "../../core/table/options";
import type { TimeSpelling } from "../../core/time/option";
import { checkRecordingSize, type RecordingOptions } from "../../network/counters/from-bytes";
import { withNodeNames, type PortCounters } from "../../network/counters/port-counters";
import { readPortFile } from "../../network/counters/port-files";
import { decodeFile } from "../../network/topology/formats/text-file";
import { collected } from "../files/collect";
import { expand, identityOf } from "../files/expand";
import { someSeconds } from "../http/request";
import { readPrometheusPorts, type PrometheusPorts } from "../prometheus/port-totals";
import { isLocation, openLocation } from "../tables/read-tables";
import { recordingsAmong } from "./read-recording";

/** A path, a folder, a glob, a URL, or a Prometheus server and a period. */
export type PortCountersSource = string | URL | PrometheusPorts;

export interface PortCountersOptions
  extends TextOptions, TimeSpelling, Pick<RecordingOptions, "nodes" | "labels" | "locate"> {
  /** For each request. Default: 300. */
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
}

const RULES = {
  nodes: rule(
    'names by name, such as { "Lid 12": "leaf3" }',
    (value) => isRecord(value) && Object.values(value).every(isText),
  ),
  dateOrder: oneOf(["dmy", "mdy"]),
  timeoutSeconds: someSeconds,
};

/**
 * Reads the totals of InfiniBand ports, for `fabricHealth`: the output of ibqueryerrors or perfquery,
 * the pages of infiniband_exporter or node_exporter, or Prometheus. Give files in the order of time.
 *
 * @example
 * const counters = await readPortCounters(["monday.ibqueryerrors", "tuesday.ibqueryerrors"]);
 */
export async function readPortCounters(
  sources: PortCountersSource | readonly PortCountersSource[],
  options: PortCountersOptions = {},
): Promise<PortCounters[]> {
  checkOptions(options, RULES, ["labels", "locate", "timeZone", "encoding", "signal"]);
  const all = [sources].flat();
  if (all.length === 0 || !all.every(isSource)) {
    throw new FleetlensError(
      "Give the counters as a path, a URL or { prometheus, since, until }, or an array of those.",
    );
  }
  const readings: PortCounters[][] = [];
  const seen = new Set<string>();
  for (const source of all) {
    if (!isLocation(source)) readings.push(await readPrometheusPorts(source, options));
    else {
      for (const location of await expand([source], recordingsAmong)) {
        readings.push(await readFile(location, seen, options));
      }
    }
  }
  return withNodeNames(readings.flat(), options.nodes);
}

function isSource(source: unknown): boolean {
  return isLocation(source) ? source !== "" : isRecord(source) && "prometheus" in source;
}

async function readFile(
  location: string | URL,
  seen: Set<string>,
  options: PortCountersOptions,
): Promise<PortCounters[]> {
  const { name, chunks } = openLocation(location, options);
  const bytes = await collected(chunks, (size) => checkRecordingSize(name, size));
  if (seen.has(identityOf(location))) {
    const cause = "This file is given twice. Growth takes two readings from different times.";
    throw new FleetlensError(cause, { file: name });
  }
  seen.add(identityOf(location));
  const file = decodeFile({ name, bytes, encoding: options.encoding }, checkRecordingSize);
  return readPortFile(file, options);
}
