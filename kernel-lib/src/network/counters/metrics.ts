import { FleetlensError, quote } from "../../core/error";
import { unknownName } from "../../core/names";
import { arrayOfNames, checkValues, oneOf } from "../../core/options";
import { COMBINATIONS, gaugeCombination, type Combination } from "./gauges";
import { metricsOf, PORT_COUNTERS, type PortField } from "./infiniband";
import type { Reading } from "./source";

export type Labels = Readonly<Record<string, string | undefined>>;

/** A metric of an exporter, to be shown as a counter. */
export interface MetricCounter {
  readonly metric: string;
  readonly unit?: string;
  /** By default, true for a name that ends in `_total`, or a metric whose type is counter. */
  readonly cumulative?: boolean;
  readonly direction?: "in" | "out";
  /** How a node's series make one value. The default goes by the name: the hottest temperature, say. */
  readonly combine?: Combination;
}

export type ReadyCounter =
  | "packets"
  | "bytes"
  | "stalls"
  | "errors"
  | "symbol errors"
  | "discards"
  | "link downs"
  | "temperature";

/** Which of an exporter's metrics to read, and where in the topology they belong. */
export interface MetricOptions {
  /** Default: all of them, unless you give counters of your own. */
  readonly counters?: readonly ReadyCounter[];
  /** By default InfiniBand on the nodes that have it, and Ethernet on the others. */
  readonly network?: "infiniband" | "ethernet";
  /** The adapters or interfaces to count. Default: all but virtual ones. */
  readonly devices?: readonly string[];
  /** Further counters by name, each a metric or its name. */
  readonly metrics?: Readonly<Record<string, string | MetricCounter>>;
  /** The labels that hold these. Default: `guid` or else `instance`, `device` and `port`. */
  readonly labels?: { readonly node?: string; readonly device?: string; readonly port?: string };
  /** Places a series by its labels, in place of `labels`. Undefined leaves the series out. */
  readonly locate?: (
    labels: Labels,
  ) => Partial<Pick<Reading, "node" | "device" | "port">> | undefined;
}

export const METRIC_OPTIONS: readonly string[] = [
  "counters",
  "network",
  "devices",
  "metrics",
  "labels",
  "locate",
];

export interface ChosenMetric extends MetricCounter {
  readonly counter: string;
  readonly network?: MetricOptions["network"];
}

/** A node has many sensors, of which the hottest counts. */
export const TEMPERATURE = "node_hwmon_temp_celsius";

/** Interfaces whose traffic stays in the machine, or is counted again on a real one. */
export const VIRTUAL_DEVICES =
  "lo|(veth|docker|br-|virbr|vnet|cali|cni|flannel|tun|tap|bond|team|dummy|ifb|sit|gre|erspan|ip6|ip_).*|br[0-9]+|.+[.][0-9]+";

const VIRTUAL_DEVICE = new RegExp(`^(?:${VIRTUAL_DEVICES})$`);

export const isVirtualDevice = (device: string): boolean => VIRTUAL_DEVICE.test(device);

/** 4 for an InfiniBand port that is active, and less for one that carries nothing. */
export const PORT_STATE = "node_infiniband_state_id";
export const ACTIVE = 4;

const ETHERNET: Partial<Record<PortField, string>> = {
  PortXmitPkts: "transmit_packets",
  PortRcvPkts: "receive_packets",
  PortXmitData: "transmit_bytes",
  PortRcvData: "receive_bytes",
  PortRcvErrors: "receive_errs",
  PortXmitDiscards: "transmit_drop",
};

const READY: readonly ChosenMetric[] = [
  ...PORT_COUNTERS.flatMap(({ field, counter, unit, direction }): ChosenMetric[] => {
    const common = { counter, unit, direction, cumulative: true };
    const fabric = metricsOf(field).map((metric) => ({
      ...common,
      network: "infiniband" as const,
      metric,
    }));
    const metric = ETHERNET[field] && `node_network_${ETHERNET[field]}_total`;
    return metric ? [...fabric, { ...common, network: "ethernet", metric }] : fabric;
  }),
  { counter: "temperature", unit: "°C", metric: TEMPERATURE, cumulative: false },
];
const READY_NAMES: readonly string[] = [...new Set(READY.map(({ counter }) => counter))];

export function chooseMetrics(options: MetricOptions, hasQueries = false): ChosenMetric[] {
  const { network, metrics = {} } = options;
  checkValues(options, {
    network: oneOf(["infiniband", "ethernet"]),
    counters: arrayOfNames,
    devices: arrayOfNames,
  });
  const own = Object.entries(metrics).map(([counter, given]) => ownMetric(counter, given));
  const wanted = options.counters ?? (hasQueries || own.length > 0 ? [] : READY_NAMES);
  const unknown = wanted.find((name) => !READY_NAMES.includes(name));
  if (unknown !== undefined) throw unknownName("ready counter", unknown, READY_NAMES);
  const ready = READY.filter((metric) => wanted.includes(metric.counter));
  return [...ready.filter((one) => !network || (one.network ?? network) === network), ...own];
}

function ownMetric(counter: string, given: string | MetricCounter): ChosenMetric {
  const own = typeof given === "string" ? { metric: given } : given;
  const metric: unknown = own.metric;
  if (typeof metric !== "string" || !/^[a-z_:][\w:]*$/i.test(metric)) {
    throw new FleetlensError(
      `The counter ${quote(counter)} needs the name of a metric, such as "node_load1". ` +
        "PromQL belongs in the option queries.",
    );
  }
  checkValues(own, { combine: oneOf(COMBINATIONS) });
  return {
    ...own,
    counter,
    cumulative: own.cumulative ?? (metric.endsWith("_total") || undefined),
  };
}

/** Settles what a metric's name left open, once it is known whether its type is counter. */
export function withType(chosen: ChosenMetric, isCounter: boolean): ChosenMetric {
  const { metric, counter, unit, cumulative = isCounter } = chosen;
  const combine =
    chosen.combine ?? (cumulative ? undefined : gaugeCombination(metric, counter, unit));
  return { ...chosen, cumulative, combine };
}
