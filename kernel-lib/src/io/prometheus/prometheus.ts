import { FleetlensError } from "../../core/error";
import { formatCount } from "../../core/format";
import { checkValues, rejectUnknownOptions } from "../../core/options";
import { readTimeOption, type TimeOption } from "../../core/time/option";
import { locator } from "../../network/counters/labelled-readings";
import { chooseMetrics, METRIC_OPTIONS } from "../../network/counters/metrics";
import { someOf } from "../../network/counters/notes";
import type { PrometheusAnswer } from "../../network/counters/prometheus-answer";
import type { CounterSource, Sample } from "../../network/counters/source";
import { someSeconds } from "../http/request";
import { PrometheusClient, QUERIES_AT_ONCE, type Steps } from "./client";
import {
  counterQueries,
  downQuery,
  upQuery,
  type CounterQuery,
  type PrometheusOptions,
} from "./queries";
import { SampleMaker, type Point } from "./samples";

export interface TimeRange {
  /** A date, milliseconds since 1970, or text such as "2024-03-01 14:00", in UTC by default. */
  readonly start: Date | number | string;
  /** Default: now. */
  readonly end?: Date | number | string;
  /** Seconds between samples. Default: whole seconds that make at most 121 samples. */
  readonly step?: number;
}

export interface PrometheusSource extends CounterSource {
  /** Past samples, for `toFrames`. */
  range(range: TimeRange): Promise<Sample[]>;
}

const OPTIONS = ["queries", "match", "hosts", "windowSeconds", "timeoutSeconds"];
const USUAL_STEPS = 120;
const MOST_STEPS = 100_000;

/** Counters from a Prometheus server: node_exporter's and infiniband_exporter's by default. */
export function prometheus(url: string | URL, options: PrometheusOptions = {}): PrometheusSource {
  rejectUnknownOptions(options, [...METRIC_OPTIONS, ...OPTIONS]);
  const { windowSeconds } = options;
  checkValues(options, { windowSeconds: someSeconds });
  const client = new PrometheusClient(url, options.timeoutSeconds);
  const locate = locator(options);
  const askAll = async (
    queries: readonly CounterQuery[],
    ask: (query: string) => Promise<PrometheusAnswer>,
  ): Promise<PrometheusAnswer[]> => {
    const { default: pMap } = await import("p-map");
    const hasChoice = !options.network && queries.some(({ network }) => network === "ethernet");
    const all = [
      upQuery(options),
      hasChoice && downQuery(options),
      ...queries.map(({ query }) => query),
    ];
    const answer = async (query: string | false): Promise<PrometheusAnswer> =>
      query ? ask(query) : { series: [], warnings: [] };
    return pMap(all, answer, { concurrency: QUERIES_AT_ONCE });
  };
  // Bad options are refused now, and not at the first reading.
  counterQueries(options);
  const findTotals = async (signal?: AbortSignal): Promise<string[]> => {
    const open = chooseMetrics(options, true).filter(({ cumulative }) => cumulative === undefined);
    const types = await Promise.all(open.map(({ metric }) => client.typeOf(metric, signal)));
    return open.filter((_, index) => types[index] === "counter").map(({ metric }) => metric);
  };
  let live: SampleMaker | undefined;

  return {
    name: `Prometheus at ${client.name}`,
    async read(signal) {
      live ??= new SampleMaker(
        counterQueries(options, windowSeconds, await findTotals(signal)),
        locate,
      );
      const answers = await askAll(live.queries, (query) => client.instant(query, signal));
      const points = answers.map(({ series }) =>
        series.flatMap(({ labels, points }) =>
          points.slice(-1).map(([, value]) => ({ labels, value })),
        ),
      );
      const notes = notesOn(live.queries, answers, options);
      return { ...live.make(points), time: Date.now(), notes };
    },
    async range(range) {
      const steps = stepsOf(range);
      const queries = counterQueries(
        options,
        windowSeconds ?? steps.step / 1000,
        await findTotals(),
      );
      const answers = await askAll(queries, (query) => client.range(query, steps));
      const notes = notesOn(queries, answers, options);
      const columns = answers.map((answer) => pointsByStep(answer, steps));
      const maker = new SampleMaker(queries, locate);
      return Array.from({ length: steps.count }, (_, index) => {
        const time = steps.start + index * steps.step;
        return { ...maker.make(columns.map((column) => column[index])), time, notes };
      });
    },
  };
}

function stepsOf(range: TimeRange): Steps {
  rejectUnknownOptions(range, ["start", "end", "step"]);
  const [start, end] = [timeOf("start", range.start), timeOf("end", range.end ?? Date.now())];
  if (end < start) throw new FleetlensError("The range ends before it starts. Swap the two.");
  const seconds = range.step ?? Math.max(1, Math.ceil((end - start) / 1000 / USUAL_STEPS));
  checkValues({ step: seconds }, { step: someSeconds });
  const step = Math.round(seconds * 1000);
  const count = Math.floor((end - start) / step) + 1;
  if (count <= MOST_STEPS) return { start, step, count };
  throw new FleetlensError(
    `The range has ${formatCount(count)} steps; the limit is ${formatCount(MOST_STEPS)}. Take a longer step.`,
  );
}

/** Here a number is always milliseconds, however small it is. */
function timeOf(name: string, given: TimeOption): number {
  return readTimeOption(name, typeof given === "number" ? new Date(given) : given);
}

function pointsByStep({ series }: PrometheusAnswer, { start, step, count }: Steps): Point[][] {
  const steps = Array.from({ length: count }, (): Point[] => []);
  for (const { labels, points } of series) {
    for (const [time, value] of points) {
      // Caching front ends move the steps to round times.
      const index = Math.ceil((time - start) / step);
      if (index >= 0 && index < count) steps[index].push({ labels, value });
    }
  }
  return steps;
}

/** An unknown metric is no error to Prometheus, so a counter that was asked for may just be absent. */
function notesOn(
  queries: readonly CounterQuery[],
  answers: readonly PrometheusAnswer[],
  { counters = [], metrics = {}, queries: own = {} }: PrometheusOptions,
): string[] {
  const [, , ...ofQueries] = answers;
  const answered = queries.filter((_, index) => ofQueries[index].series.length > 0);
  const named = [...counters, ...Object.keys(metrics), ...Object.keys(own)];
  const asked = answered.length === 0 ? queries.map(({ counter }) => counter) : named;
  const empty = asked.filter((name) => !answered.some(({ counter }) => counter === name));
  const warnings = [...new Set(answers.flatMap((answer) => answer.warnings))].slice(0, 5);
  if (empty.length === 0) return warnings;
  const remedy = "Check the metric and its labels, and that a rate's window holds two scrapes.";
  return [...warnings, `Prometheus has no series for ${someOf(empty)}. ${remedy}`];
}
