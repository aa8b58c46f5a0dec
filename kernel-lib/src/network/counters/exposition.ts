import { FleetlensError, quote, type Place } from "../../core/error";
import { parseExact } from "./exact";
import { locator, preferInfiniband, type NetworkReading } from "./labelled-readings";
import {
  chooseMetrics,
  isVirtualDevice,
  TEMPERATURE,
  type ChosenMetric,
  type Labels,
  type MetricOptions,
} from "./metrics";
import type { Reading } from "./source";

export interface ExposedValue {
  readonly metric: string;
  readonly labels: Labels;
  readonly value: number | bigint;
  /** Milliseconds since 1970, where the exporter says when it measured. */
  readonly time?: number;
}

const LONGEST_LINE = 100_000;
const NAME = /^[a-z_:][\w:]*(?=[\s{])/i;
const LABEL = /\s*([a-z_]\w*)\s*=\s*"((?:[^"\\]|\\.)*)"\s*(?:,|(?=}))/iy;

/** Reads Prometheus's text format. Lines of metrics that are not wanted are read no further. */
export function parseExposition(
  text: string,
  file?: string,
  isWanted: (metric: string) => boolean = () => true,
): ExposedValue[] {
  const values: ExposedValue[] = [];
  text.split("\n").forEach((raw, index) => {
    const line = raw.trim();
    // A name in braces has characters that none of the usual ones have, so it is never wanted.
    if (line === "" || line.startsWith("#") || line.startsWith('{"')) return;
    const place = { file, line: index + 1 };
    const metric = NAME.exec(line)?.[0] ?? refuse("This is not a metric and its value.", place);
    if (isWanted(metric)) values.push(parseLine(line, metric, place));
  });
  return values;
}

function parseLine(line: string, metric: string, place: Place): ExposedValue {
  if (line.length > LONGEST_LINE)
    refuse("The line is past the limit of 100,000 characters.", place);
  let rest = line.slice(metric.length).trimStart();
  const pairs: [string, string][] = [];
  if (rest.startsWith("{")) {
    let end = (LABEL.lastIndex = 1);
    for (let match; (match = LABEL.exec(rest)); end = LABEL.lastIndex) {
      pairs.push([match[1], match[2].replace(/\\(.)/g, (_, c: string) => (c === "n" ? "\n" : c))]);
    }
    rest = rest.slice(end).trimStart();
    if (!rest.startsWith("}")) refuse('The labels do not have the form {name="value"}.', place);
    rest = rest.slice(1);
  }
  const fields = rest.split("#")[0].trim().split(/\s+/);
  const value = parseExact(fields[0]) ?? refuse(`${quote(fields[0])} is not a number.`, place);
  const labels = Object.fromEntries(pairs);
  if (fields.length === 1) return { metric, labels, value };
  if (fields.length > 2 || !/^-?\d{1,15}$/.test(fields[1])) {
    refuse("Only a time in milliseconds may follow the value.", place);
  }
  return { metric, labels, value, time: Number(fields[1]) };
}

function refuse(cause: string, place: Place): never {
  throw new FleetlensError(`${cause} Check that it is an exporter's /metrics page.`, place);
}

/** Makes a reader of exporters' pages. `instance` is the label that Prometheus would add. */
export function expositionReader(
  options: MetricOptions,
): (text: string, instance: string, file?: string) => Reading[] {
  const chosen = chooseMetrics(options);
  const names = new Set(chosen.map(({ metric }) => metric));
  const locate = locator(options);
  const counts = ({ network }: ChosenMetric, { device = "" }: Labels): boolean =>
    !network || (options.devices?.includes(device) ?? !isVirtualDevice(device));

  return (text, instance, file) => {
    const values = parseExposition(text, file, (metric) => names.has(metric));
    const found = chosen.flatMap((metric) => {
      const { counter, unit, cumulative, direction, network } = metric;
      let series = values.filter(
        (one) => one.metric === metric.metric && counts(metric, one.labels),
      );
      if (metric.metric === TEMPERATURE) {
        series = series.sort((a, b) => Number(b.value) - Number(a.value)).slice(0, 1);
      }
      return series.flatMap(({ labels, value, time }): NetworkReading[] => {
        const address = locate({ instance, ...labels });
        if (!address) return [];
        const reading = { counter, ...address, direction, value, unit, cumulative, time };
        return [{ reading, network }];
      });
    });
    return preferInfiniband(found);
  };
}
