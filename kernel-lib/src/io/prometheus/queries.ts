import { FleetlensError, quote } from "../../core/error";
import { expandHostlist } from "../../core/hostlist";
import { badOption } from "../../core/options";
import {
  chooseMetrics,
  TEMPERATURE,
  VIRTUAL_DEVICES,
  type ChosenMetric,
  type MetricOptions,
} from "../../network/counters/metrics";
import { stuckValues } from "../../network/counters/rates";

export interface QueryCounter {
  /** PromQL that gives a series for each node or port. Its values are shown as they are. */
  readonly query: string;
  readonly unit?: string;
  readonly direction?: "in" | "out";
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
  /** For each request. Default: 30. */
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

export function counterQueries(options: PrometheusOptions, windowSeconds?: number): CounterQuery[] {
  const own = Object.entries(options.queries ?? {}).map(([counter, given]) => {
    const query = typeof given === "string" ? { query: given } : given;
    if (query.query) return { ...query, counter };
    throw new FleetlensError(`The counter ${quote(counter)} has no query. Give it some PromQL.`);
  });
  const matchers = targetMatchers(options);
  const devices = options.devices;
  const built = chooseMetrics(options, own.length > 0).map((chosen): CounterQuery => {
    const { counter, metric, unit, direction, network, cumulative } = chosen;
    const byDevice = devices
      ? `device=~${promqlString(anyOf(devices))}`
      : `device!~${promqlString(VIRTUAL_DEVICES)}`;
    const selector = `${metric}{${(network ? [...matchers, byDevice] : matchers).join(",")}}`;
    if (!cumulative) {
      const query = metric === TEMPERATURE ? `max without (chip, sensor) (${selector})` : selector;
      return { counter, query, unit, direction };
    }
    const query = rateQuery(selector, unit, windowSeconds);
    return { counter, query, unit: `${unit ?? "1"}/s`, direction, network, marksSaturation: true };
  });
  if (built.length + own.length > 0) return [...built, ...own];
  throw new FleetlensError("No counter is chosen. Name one in counters, metrics or queries.");
}

/**
 * The first alternative that has a value wins. `irate` needs no knowledge of the scrape interval,
 * so it stands in where a window holds too few scrapes; `and` drops series that have ended.
 */
function rateQuery(selector: string, unit: string | undefined, windowSeconds?: number): string {
  const stuck = stuckValues(unit).map((total) => `(${selector} == ${total}) * Inf`);
  const averaged = windowSeconds ? [`rate(${selector}[${Math.ceil(windowSeconds * 1000)}ms])`] : [];
  return `(${[...stuck, ...averaged, `irate(${selector}[15m])`].join(" or ")}) and ${selector}`;
}

function targetMatchers({ match = {}, hosts, labels }: PrometheusOptions): string[] {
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
