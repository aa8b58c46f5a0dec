import { group } from "d3-array";
import { FleetlensError, quote } from "../../core/error";
import { expandHostlist } from "../../core/hostlist";
import { badOption, checkValues, oneOf } from "../../core/options";
import { COMBINATIONS, gaugeCombination, type Combination } from "../../network/counters/gauges";
import { limitOfMetric } from "../../network/counters/infiniband";
import {
  ACTIVE,
  chooseMetrics,
  PORT_STATE,
  TEMPERATURE,
  VIRTUAL_DEVICES,
  withType,
  type ChosenMetric,
  type MetricOptions,
} from "../../network/counters/metrics";
import { stuckValues } from "../../network/counters/rates";

export interface QueryCounter {
  /** PromQL that gives a series for each node or port. Its values are shown as they are. */
  readonly query: string;
  readonly unit?: string;
  readonly direction?: "in" | "out";
  /** How a node's series make one value. The default goes by the counter's name and unit. */
  readonly combine?: Combination;
}

export interface PrometheusOptions extends MetricOptions {
  /** Further counters by name. `match`, `hosts` and `devices` do not alter their PromQL. */
  readonly queries?: Readonly<Record<string, string | QueryCounter>>;
  /** Labels that targets must have, each with its value or values: `{ job: "node" }`. */
  readonly match?: Readonly<Record<string, string | readonly string[]>>;
  /** Only these hosts, as a hostlist such as `$SLURM_JOB_NODELIST`. */
  readonly hosts?: string;
  /** Averages rates over this long. Default: between the last two scrapes, or over a range's step. */
  readonly windowSeconds?: number;
  /** For each request. Default: 300. */
  readonly timeoutSeconds?: number;
}

export interface CounterQuery extends QueryCounter {
  readonly counter: string;
  readonly network?: ChosenMetric["network"];
  /** True if an infinite value stands for a counter that is stuck. */
  readonly marksSaturation?: boolean;
}

/** JSON's escapes are all PromQL's too. */
const promqlString = (text: string): string => JSON.stringify(text);

const anyOf = (texts: readonly string[]): string =>
  texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");

export function upQuery(options: PrometheusOptions): string {
  return `up{${targetMatchers(options).join(",")}}`;
}

/** The InfiniBand ports that are down. */
export function downQuery(options: PrometheusOptions): string {
  return `${PORT_STATE}{${targetMatchers(options).join(",")}} < ${ACTIVE}`;
}

/** `totals` are the metrics whose type is counter, though their names do not say so. */
export function counterQueries(
  options: PrometheusOptions,
  windowSeconds?: number,
  totals: readonly string[] = [],
): CounterQuery[] {
  const own = Object.entries(options.queries ?? {}).map(([counter, given]) => {
    const query = typeof given === "string" ? { query: given } : given;
    checkValues(query, { combine: oneOf(COMBINATIONS) });
    // A bare metric says by its name what it measures.
    const metric = /^[\w:]+(?=$|\{)/.exec(query.query)?.[0];
    if (query.query) return { combine: gaugeCombination(metric), ...query, counter };
    throw new FleetlensError(`The counter ${quote(counter)} has no query. Give it some PromQL.`);
  });
  const matchers = targetMatchers(options);
  const devices = options.devices;
  const built = chooseMetrics(options, own.length > 0).map((chosen): CounterQuery => {
    const { counter, metric, unit, direction, network, cumulative, combine } = withType(
      chosen,
      totals.includes(chosen.metric),
    );
    const byDevice = devices
      ? `device=~${promqlString(anyOf(devices))}`
      : `device!~${promqlString(VIRTUAL_DEVICES)}`;
    const selector = `${metric}{${(network ? [...matchers, byDevice] : matchers).join(",")}}`;
    if (!cumulative) {
      const query = metric === TEMPERATURE ? `max without (chip, sensor) (${selector})` : selector;
      return { counter, query, unit, direction, combine };
    }
    const query = rateQuery(
      selector,
      [...new Set([...stuckValues(unit), limitOfMetric(metric) ?? []].flat())],
      windowSeconds,
    );
    return {
      counter,
      query,
      unit: `${unit ?? "1"}/s`,
      direction,
      network,
      combine,
      marksSaturation: true,
    };
  });
  if (built.length + own.length > 0) return [...joinExporters(built), ...own];
  throw new FleetlensError("No counter is chosen. Name one in counters, metrics or queries.");
}

/** The exporters of one counter have different labels, so one request can ask for them all. */
function joinExporters(queries: readonly CounterQuery[]): CounterQuery[] {
  const alike = group(
    queries,
    ({ counter, direction, network }) => `${network} ${direction} ${counter}`,
  );
  return [...alike.values()].map((own) => ({
    ...own[0],
    query: own.map(({ query }) => query).join(" or "),
  }));
}

/**
 * The first alternative that has a value wins. `irate` needs no knowledge of the scrape interval,
 * so it stands in where a window holds too few scrapes; `and` drops series that have ended.
 */
function rateQuery(selector: string, limits: readonly number[], windowSeconds?: number): string {
  const stuck = limits.map((total) => `(${selector} == ${total}) * Inf`);
  const averaged = windowSeconds ? [`rate(${selector}[${Math.ceil(windowSeconds * 1000)}ms])`] : [];
  return `(${[...stuck, ...averaged, `irate(${selector}[15m])`].join(" or ")}) and ${selector}`;
}

export function targetMatchers({ match = {}, hosts, labels }: PrometheusOptions): string[] {
  const matchers = Object.entries(match).map(([label, values]) => {
    if (typeof values === "string") return `${labelName(label)}=${promqlString(values)}`;
    if (!Array.isArray(values)) throw badOption(`match.${label}`, values, "text or an array of it");
    return `${labelName(label)}=~${promqlString(anyOf(values.map(String)))}`;
  });
  if (hosts === undefined) return matchers;
  const pattern = `(${anyOf(expandHostlist(hosts))})([.][^:]+)?(:[0-9]+)?`;
  return [...matchers, `${labelName(labels?.node ?? "instance")}=~${promqlString(pattern)}`];
}

function labelName(label: string): string {
  if (/^[a-z_]\w*$/i.test(label)) return label;
  throw new FleetlensError(`${quote(label)} is not a label's name. Use letters, digits and "_".`);
}
