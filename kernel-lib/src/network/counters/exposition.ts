import { greatest, group } from "d3-array";
import { FleetlensError, quote, type Place } from "../../core/error";
import { fromEpoch } from "../../core/time/parse";
import { readTimeText, type TimeSpelling } from "../../core/time/option";
import { parseExact } from "./exact";
import { limitOfMetric } from "./infiniband";
import { locator, preferInfiniband, scrapedOnce, type NetworkReading } from "./labelled-readings";
import {
  ACTIVE,
  chooseMetrics,
  isVirtualDevice,
  PORT_STATE,
  TEMPERATURE,
  withType,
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

const NO_LABELS: Labels = {};
const LONGEST_LINE = 100_000;
const NAME = /^[a-z_:][\w:]*(?=[\s{])/i;
const DATE = /^(?:\d|[A-Z][a-z]{2},? )/;
const LABEL = /\s*([a-z_]\w*)\s*=\s*"((?:[^"\\]|\\.)*)"\s*(?:,|(?=}))/iy;

export const isExposition = (text: string): boolean =>
  /^(?:# (?:HELP|TYPE) \w|[\w:]+\{\w+=")/m.test(text);

/**
 * Reads Prometheus's text format, or OpenMetrics. Lines of metrics that are not wanted are read no
 * further. In a file of several pages, a line with a time dates the page below it.
 */
export function parseExposition(
  text: string,
  file?: string,
  isWanted: (metric: string) => boolean = () => true,
  spelling: TimeSpelling = {},
): ExposedValue[] {
  const isOpenMetrics = /^# EOF\s*$/m.test(text);
  const known = new Map<string, Labels>();
  let time: number | undefined;
  const values: ExposedValue[] = [];
  text.split("\n").forEach((raw, index) => {
    const line = raw.trim();
    // A name in braces has characters that none of the usual ones have, so it is never wanted.
    if (line === "" || line.startsWith("#") || line.startsWith('{"')) return;
    const place = { file, line: index + 1 };
    const stamp = DATE.test(line) ? readTimeText(line, spelling) : NaN;
    if (!Number.isNaN(stamp)) return void (time = stamp);
    const metric = NAME.exec(line)?.[0] ?? refuse("This is not a metric and its value.", place);
    if (!isWanted(metric)) return;
    if (line.length > LONGEST_LINE)
      refuse("The line is past the limit of 100,000 characters.", place);
    const [labels, rest] = splitLabels(line.slice(metric.length).trimStart(), known, place);
    const [value, own = time] = parseValue(rest, isOpenMetrics, place);
    values.push(
      own === undefined ? { metric, labels, value } : { metric, labels, value, time: own },
    );
  });
  return values;
}

/** The labels at the start of a text, and its rest. A port's metrics share one object, from `known`. */
function splitLabels(text: string, known: Map<string, Labels>, place: Place): [Labels, string] {
  if (!text.startsWith("{")) return [NO_LABELS, text];
  const guess = text.slice(0, text.lastIndexOf("}") + 1);
  const seen = known.get(guess);
  if (seen) return [seen, text.slice(guess.length)];

  const pairs: [string, string][] = [];
  let end = (LABEL.lastIndex = 1);
  for (let match; (match = LABEL.exec(text)); end = LABEL.lastIndex) {
    pairs.push([match[1], match[2].replace(/\\(.)/g, (_, c: string) => (c === "n" ? "\n" : c))]);
  }
  const rest = text.slice(end).trimStart();
  if (!rest.startsWith("}")) refuse('The labels do not have the form {name="value"}.', place);
  const written = text.slice(0, text.length - rest.length + 1);
  const labels = known.get(written) ?? Object.fromEntries(pairs);
  known.set(written, labels);
  return [labels, rest.slice(1)];
}

function parseValue(
  text: string,
  isOpenMetrics: boolean,
  place: Place,
): [value: number | bigint, time?: number] {
  const fields = text.split("#")[0].trim().split(/\s+/);
  const value = parseExact(fields[0]) ?? refuse(`${quote(fields[0])} is not a number.`, place);
  if (fields.length === 1) return [value];
  const stamp = Number(parseExact(fields[1]));
  if (fields.length > 2 || !(Math.abs(stamp) < (isOpenMetrics ? 8e12 : 1e15))) {
    refuse("Only a time may follow the value.", place);
  }
  // OpenMetrics counts seconds. Without its last line, a time that would be in 1970 gives it away.
  if (isOpenMetrics) return [value, Math.round(stamp * 1000)];
  return [value, stamp >= 1e9 ? fromEpoch(stamp) : stamp];
}

function refuse(cause: string, place: Place): never {
  throw new FleetlensError(`${cause} Check that it is an exporter's /metrics page.`, place);
}

/** Makes a reader of exporters' pages. `instance` is the label that Prometheus would add. */
export function expositionReader(
  options: MetricOptions & TimeSpelling,
): (text: string, instance: string, file?: string) => Reading[] {
  const chosen = chooseMetrics(options);
  const names = new Set([...chosen.map(({ metric }) => metric), PORT_STATE]);
  const locate = locator(options);
  const counts = ({ network }: ChosenMetric, { device = "" }: Labels): boolean =>
    !network || (options.devices?.includes(device) ?? !isVirtualDevice(device));

  return (text, instance, file) => {
    const values = parseExposition(text, file, (metric) => names.has(metric), options).map(
      (one) => ({ ...one, labels: { instance, ...one.labels } }),
    );
    const byMetric = group(values, ({ metric }) => metric);
    const found = chosen.flatMap((one) => {
      const isCounter =
        one.cumulative ?? new RegExp(`^# TYPE ${one.metric} counter\\b`, "m").test(text);
      const { metric, counter, unit, cumulative, direction, network, combine } = withType(
        one,
        isCounter,
      );
      const limit = cumulative ? limitOfMetric(metric) : undefined;
      let series = (byMetric.get(metric) ?? []).filter(({ labels }) => counts(one, labels));
      if (metric === TEMPERATURE) series = hottest(series);
      return scrapedOnce(series, locate).flatMap(({ labels, value, time }): NetworkReading[] => {
        const address = locate(labels);
        if (!address) return [];
        const reading = {
          ...{ counter, ...address, direction, value, unit, cumulative, time },
          ...(combine && { combine }),
          ...(Number(value) === limit && { saturated: true }),
        };
        return [{ reading, network }];
      });
    });
    const down = (byMetric.get(PORT_STATE) ?? []).filter(({ value }) => value < ACTIVE);
    return preferInfiniband(
      found,
      down.flatMap(({ labels }) => locate(labels) ?? []),
    );
  };
}

/** The hottest sensor of each node at each time. */
function hottest<Sensor extends ExposedValue>(sensors: readonly Sensor[]): Sensor[] {
  const nodes = group(sensors, ({ labels, time }) => `${labels.instance} ${time}`);
  return [...nodes.values()].flatMap((own) => greatest(own, ({ value }) => Number(value)) ?? []);
}
