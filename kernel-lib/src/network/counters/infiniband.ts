import { wordsToBytes } from "./exact";
import type { Reading } from "./source";

/**
 * InfiniBand's port counters by the names that its tools print. Each has its width in bits, unless it
 * is read from the extended counters, and its names in node_exporter and infiniband_exporter.
 */
const FIELDS = {
  PortXmitPkts: [32, "port_packets_transmitted", "transmit_packets"],
  PortRcvPkts: [32, "port_packets_received", "receive_packets"],
  PortXmitData: [32, "port_data_transmitted_bytes", "transmit_data_bytes"],
  PortRcvData: [32, "port_data_received_bytes", "receive_data_bytes"],
  PortXmitWait: [32, "port_transmit_wait", "transmit_wait"],
  PortXmitDiscards: [16, "port_discards_transmitted", "transmit_discards"],
  SymbolErrorCounter: [16, "symbol_error", "symbol_error"],
  PortRcvErrors: [16, "port_errors_received", "receive_errors"],
  LinkErrorRecoveryCounter: [8, "link_error_recovery", "link_error_recovery"],
  LinkDownedCounter: [8, "link_downed", "link_downed"],
  LocalLinkIntegrityErrors: [4, "local_link_integrity_errors", "local_link_integrity_errors"],
  ExcessiveBufferOverrunErrors: [
    4,
    "excessive_buffer_overrun_errors",
    "excessive_buffer_overrun_errors",
  ],
  PortLocalPhysicalErrors: [16, "", "local_physical_errors"],
  PortMalformedPktErrors: [16, "", "malformed_packet_errors"],
  PortBufferOverrunErrors: [16, "", "buffer_overrun_errors"],
  PortInactiveDiscards: [16, "", ""],
  PortNeighborMTUDiscards: [16, "", ""],
  PortSwLifetimeLimitDiscards: [16, "", ""],
  PortSwHOQLifetimeLimitDiscards: [16, "", ""],
} as const;

export type PortField = keyof typeof FIELDS;

export const PORT_FIELDS = Object.keys(FIELDS) as readonly PortField[];

/** The counters that say why another one grew, as `perfquery -E` and `-D` print them. */
export const DETAILS: Readonly<Partial<Record<PortField, readonly PortField[]>>> = {
  PortRcvErrors: ["PortLocalPhysicalErrors", "PortMalformedPktErrors", "PortBufferOverrunErrors"],
  PortXmitDiscards: [
    "PortInactiveDiscards",
    "PortNeighborMTUDiscards",
    "PortSwLifetimeLimitDiscards",
    "PortSwHOQLifetimeLimitDiscards",
  ],
};

export const isPortField = (name: string): name is PortField => Object.hasOwn(FIELDS, name);

/** Whether it counts words of 4 octets, which exporters turn into bytes. */
export const countsWords = (field: PortField): boolean => field.endsWith("Data");

/** These counters do not wrap around: they stay at this value until they are cleared. */
export const limitOf = (field: PortField): number => 2 ** FIELDS[field][0] - 1;

/** The metrics under which node_exporter and infiniband_exporter give a counter. */
export function metricsOf(field: PortField): string[] {
  const [, ofHost, ofFabric] = FIELDS[field];
  return [
    ...(ofHost ? [`node_infiniband_${ofHost}_total`] : []),
    ...(ofFabric ? ["switch", "hca"].map((of) => `infiniband_${of}_port_${ofFabric}_total`) : []),
  ];
}

export const FIELD_OF_METRIC: ReadonlyMap<string, PortField> = new Map(
  PORT_FIELDS.flatMap((field) => metricsOf(field).map((metric) => [metric, field] as const)),
);

/** The limits of the error counters that no finding rests on, but that may be chosen to be shown. */
const OTHER_LIMITS: readonly (readonly [RegExp, number])[] = [
  [/infiniband_.*constraint_?errors/, 255],
  [/infiniband_.*(?:error|dropped|discard)/, 65535],
];

/** The value at which an exporter's metric sticks, if it is one of InfiniBand's counters. */
export function limitOfMetric(metric: string): number | undefined {
  const field = FIELD_OF_METRIC.get(metric);
  if (field) return limitOf(field) * (countsWords(field) ? 4 : 1);
  return OTHER_LIMITS.find(([pattern]) => pattern.test(metric))?.[1];
}

/** One of those counters that the viewer shows. */
export interface ShownCounter extends Pick<Reading, "counter" | "unit" | "direction"> {
  readonly field: PortField;
  /** In a port's `counters` folder in sysfs. */
  readonly file: string;
}

/** Errors stay with the port that reports them, as that is where people look for them. */
export const PORT_COUNTERS: readonly ShownCounter[] = (
  [
    ["PortXmitPkts", "port_xmit_packets", "packets", "packets", "out"],
    ["PortRcvPkts", "port_rcv_packets", "packets", "packets", "in"],
    ["PortXmitData", "port_xmit_data", "bytes", "bytes", "out"],
    ["PortRcvData", "port_rcv_data", "bytes", "bytes", "in"],
    ["PortXmitWait", "port_xmit_wait", "stalls", "ticks", "out"],
    ["PortRcvErrors", "port_rcv_errors", "errors", "errors", "out"],
    ["SymbolErrorCounter", "symbol_error", "symbol errors", "errors", "out"],
    ["PortXmitDiscards", "port_xmit_discards", "discards", "packets", "out"],
    ["LinkDownedCounter", "link_downed", "link downs", "events", "out"],
  ] as const
).map(([field, file, counter, unit, direction]) => ({ field, file, counter, unit, direction }));

/** A total as the hardware gives it, with data in words. */
export function portTotal(
  { field, counter, unit, direction }: ShownCounter,
  total: number | bigint,
  saturated: boolean = Number(total) === limitOf(field),
): Omit<Reading, "node"> {
  const value = countsWords(field) ? wordsToBytes(total) : total;
  return { counter, unit, direction, value, cumulative: true, saturated };
}
