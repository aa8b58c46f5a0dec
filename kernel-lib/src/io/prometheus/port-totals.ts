import { group } from "d3-array";
import { FleetlensError } from "../../core/error";
import { countOf, formatCount, formatMinute } from "../../core/format";
import { checkOptions, isRecord, rule } from "../../core/options";
import { readTimeOption, type TimeOption, type TimeSpelling } from "../../core/time/option";
import { exportedPorts, type ExportedSeries } from "../../network/counters/exported-ports";
import { SWEPT_FIELDS } from "../../network/counters/ibqueryerrors";
import { metricsOf, type PortField } from "../../network/counters/infiniband";
import { locator } from "../../network/counters/labelled-readings";
import type { Labels } from "../../network/counters/metrics";
import type { PortCounters } from "../../network/counters/port-counters";
import type { PrometheusAnswer } from "../../network/counters/prometheus-answer";
import { someSeconds } from "../http/request";
import { PrometheusClient, QUERIES_AT_ONCE, type Steps } from "./client";
import { targetMatchers, type PrometheusOptions } from "./queries";

/** The totals that a Prometheus server has from infiniband_exporter or node_exporter. */
export interface PrometheusPorts extends Pick<PrometheusOptions, "match"> {
  readonly prometheus: string | URL;
  /** Default: an hour before `until`. */
  readonly since?: TimeOption;
  /** Default: now. */
  readonly until?: TimeOption;
  /** The most seconds between readings. The default makes 13 readings, or one a minute if that is fewer. */
  readonly step?: number;
}

type Options = TimeSpelling &
  Pick<PrometheusOptions, "labels" | "locate" | "timeoutSeconds"> & {
    readonly signal?: AbortSignal;
  };

const FIELDS: readonly PortField[] = [...SWEPT_FIELDS, "PortXmitData", "PortRcvData"];
const HOUR = 3_600_000;
const USUAL_INTERVALS = 12;
const MOST_READINGS = 1000;
const FINE_STEPS = 300;

export async function readPrometheusPorts(
  source: PrometheusPorts,
  options: Options,
): Promise<PortCounters[]> {
  const rules = { step: someSeconds, match: rule('labels, such as { job: "ib" }', isRecord) };
  checkOptions(source, rules, ["prometheus", "since", "until"]);
  const client = new PrometheusClient(source.prometheus, options.timeoutSeconds);
  const period = stepsOf(source, options);
  const matchers = `{${targetMatchers(source).join(",")}}`;
  const warnings = new Set<string>();
  const ask = async (query: string, steps: Steps): Promise<PrometheusAnswer> => {
    const answer = await client.range(query, steps, options.signal);
    for (const warning of answer.warnings) warnings.add(warning);
    return answer;
  };

  const clocks = metricsOf("PortXmitData")
    .map((metric) => `timestamp(${metric}${matchers})`)
    .join(" or ");
  const start = await startOfData(period, (steps) => ask(`count(${clocks})`, steps));
  const [since, until] = [new Date(start), new Date(lastOf(period))];
  const steps = start > period.start ? stepsOf({ ...source, since, until }, options) : period;
  const scrapes = scrapeTimes(await ask(clocks, steps));
  const seriesOf = async (metric: string): Promise<ExportedSeries[]> => {
    const answer = await ask(metric + matchers, steps);
    return answer.series.map(({ labels, points }) => {
      const times = scrapes.get(portKey(labels));
      const timed = points.map(([round, value]) => ({
        round,
        time: times?.get(round) ?? round,
        value,
      }));
      // Steps that are closer than the scrapes repeat one, which is no second reading.
      return {
        metric,
        labels,
        points: timed.filter(({ time }, at) => time !== timed[at - 1]?.time),
      };
    });
  };
  const { default: pMap } = await import("p-map");
  const metrics = FIELDS.flatMap(metricsOf);
  const series = (await pMap(metrics, seriesOf, { concurrency: QUERIES_AT_ONCE })).flat();
  const notes = [...warnings, ...gapNotes(scrapes, steps)];
  if (start > period.start) notes.push(`Prometheus has no totals before ${formatMinute(start)}.`);
  const readings = exportedPorts(series, locator(options), { source: client.name, notes });
  if (readings.length > 0) return readings;
  const times = `${formatMinute(period.start)} to ${formatMinute(lastOf(period))}`;
  const remedy =
    [...warnings].at(0) ??
    "Check the period, and that Prometheus scrapes infiniband_exporter or node_exporter.";
  throw new FleetlensError(`There are no totals of InfiniBand ports from ${times}. ${remedy}`, {
    file: client.name,
  });
}

const lastOf = ({ start, step, count }: Steps): number => start + step * (count - 1);

/** Even steps that reach both ends of the period. */
function stepsOf({ since, until, step }: PrometheusPorts, spelling: TimeSpelling): Steps {
  const asked = until === undefined ? Infinity : readTimeOption("until", until, spelling);
  const end = Math.min(asked, Date.now());
  const start = since === undefined ? end - HOUR : readTimeOption("since", since, spelling);
  if (start >= end) {
    throw new FleetlensError(
      "The period is empty. Give a since that is in the past, and before until.",
    );
  }
  const wanted = Math.ceil((end - start) / ((step ?? 60) * 1000));
  const intervals = step === undefined ? Math.min(wanted, USUAL_INTERVALS) : wanted;
  if (intervals >= MOST_READINGS) {
    const cause = `The period has ${formatCount(intervals + 1)} readings; the limit is ${formatCount(MOST_READINGS)}.`;
    throw new FleetlensError(`${cause} Take a longer step.`);
  }
  const spacing = Math.ceil((end - start) / intervals);
  return { start: end - spacing * intervals, step: spacing, count: intervals + 1 };
}

/** Where scraping began between two steps, what grew up to the second would otherwise be lost. */
async function startOfData(
  period: Steps,
  ask: (steps: Steps) => Promise<PrometheusAnswer>,
): Promise<number> {
  const firstOf = async (steps: Steps): Promise<number | undefined> =>
    (await ask(steps)).series.at(0)?.points.at(0)?.[0];
  const first = (await firstOf(period)) ?? period.start;
  if (first <= period.start) return period.start;
  const step = Math.ceil(period.step / FINE_STEPS);
  const start = await firstOf({ start: first - step * FINE_STEPS, step, count: FINE_STEPS + 1 });
  return start !== undefined && start < lastOf(period) ? start : period.start;
}

const portKey = ({ job, instance, guid, device, port }: Labels): string =>
  [job, instance, guid, device, port].join("\0");

type ScrapeTimes = ReadonlyMap<string, ReadonlyMap<number, number>>;

/** A step gets the last value before it, so a rate needs the time at which that was scraped. */
function scrapeTimes({ series }: PrometheusAnswer): ScrapeTimes {
  return new Map(
    series.map(({ labels, points }) => [
      portKey(labels),
      new Map(points.map(([step, seconds]) => [step, Math.round(seconds * 1000)])),
    ]),
  );
}

function gapNotes(scrapes: ScrapeTimes, { count }: Steps): string[] {
  // A key starts with its job, and two jobs may have one port.
  const ports = group(scrapes, ([key]) => key.slice(key.indexOf("\0"))).values();
  const partial = [...ports].filter((jobs) => jobs.every(([, { size }]) => size < count)).length;
  if (partial === 0) return [];
  return [
    `Prometheus has the totals of ${countOf(partial, "port")} for only a part of the period.`,
  ];
}
