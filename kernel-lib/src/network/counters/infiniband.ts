import { wordsToBytes } from "./exact";
import type { Reading } from "./source";

/** One of the port counters of the InfiniBand specification. */
export interface PortCounter extends Pick<Reading, "counter" | "unit" | "direction"> {
  /** As `perfquery` prints it. */
  readonly field: string;
  /** In a port's `counters` folder in sysfs. */
  readonly file: string;
  /** Its width, unless it is read from the extended counters. */
  readonly bits: number;
}

export const PORT_COUNTERS: readonly PortCounter[] = (
  [
    ["PortXmitPkts", "port_xmit_packets", "packets", "packets", "out", 32],
    ["PortRcvPkts", "port_rcv_packets", "packets", "packets", "in", 32],
    ["PortXmitData", "port_xmit_data", "bytes", "bytes", "out", 32],
    ["PortRcvData", "port_rcv_data", "bytes", "bytes", "in", 32],
    ["PortXmitWait", "port_xmit_wait", "stalls", "ticks", "out", 32],
    ["PortRcvErrors", "port_rcv_errors", "errors", "errors", "out", 16],
    ["SymbolErrorCounter", "symbol_error", "symbol errors", "errors", "out", 16],
    ["PortXmitDiscards", "port_xmit_discards", "discards", "packets", "out", 16],
    ["LinkDownedCounter", "link_downed", "link downs", "events", "out", 8],
  ] as const
).map(([field, file, counter, unit, direction, bits]) => ({
  field,
  file,
  counter,
  unit,
  direction,
  bits,
}));

/** A total as the hardware gives it, with data in words. */
export function portTotal(
  { counter, unit, direction, bits }: PortCounter,
  total: number | bigint,
  isExtended = false,
): Omit<Reading, "node"> {
  const value = unit === "bytes" ? wordsToBytes(total) : total;
  const saturated = !isExtended && Number(total) === 2 ** bits - 1;
  return { counter, unit, direction, value, cumulative: true, saturated };
}
