import { objectWith } from "../../core/arguments";
import { rule, type Rule } from "../../core/options";
import { limitOf, type PortField } from "./infiniband";

/** A port, by the names that its reading has for it. */
export interface PortAddress {
  /** A GUID, a LID as in `Lid 12`, or a host. */
  readonly node: string;
  readonly device?: string;
  /** Absent for the sum over a node's ports. */
  readonly port?: string;
}

export interface PortTotals extends PortAddress {
  /** What the tool calls the node, where it says. */
  readonly description?: string;
  /** When this port was read, if not at the time of the reading. */
  readonly time?: number;
  /** By InfiniBand's names, such as `SymbolErrorCounter`. Data is in words of 4 octets. */
  readonly totals: Readonly<Partial<Record<PortField, number | bigint>>>;
  /** The totals that are stuck at their limit. */
  readonly stuck?: readonly PortField[];
}

/** What a run of ibqueryerrors says about the ports and counters that it leaves out. */
export interface Sweep {
  /** How many nodes it asked, and how many ports those have. */
  readonly nodes: number;
  readonly ports: number;
  /** The largest total that it would not have listed: 0 by default, and infinite if suppressed. */
  readonly thresholds: Readonly<Partial<Record<PortField, number>>>;
  /** The ports whose queries its warnings say failed, and how many more failed with no warning. */
  readonly unread: readonly PortAddress[];
  readonly unnamedFailures: number;
  /** False if it counted more ports with errors than the file has. */
  readonly isWhole: boolean;
}

/** One reading of the totals of some of a fabric's ports. */
export interface PortCounters {
  /** The file or server that it came from. */
  readonly source: string;
  readonly format: "ibqueryerrors" | "perfquery" | "node_exporter" | "infiniband_exporter";
  /** Milliseconds since 1970, if known. */
  readonly time?: number;
  readonly ports: readonly PortTotals[];
  /** Without it, a port or counter that is left out was not read. */
  readonly sweep?: Sweep;
  /** What was odd in the input, in sentences. */
  readonly notes: readonly string[];
}

const aReading = objectWith("a reading", "source", "format", "ports", "notes");

export const somePortCounters: Rule = rule(
  "an array of readings, such as await readPortCounters(files) gives",
  (value) => Array.isArray(value) && value.every(aReading.accepts),
);

/** A port's totals while they are being read. */
export interface OpenTotals extends PortTotals {
  readonly totals: Partial<Record<PortField, number | bigint>>;
  stuck?: PortField[];
}

/** An extended counter has 64 bits, so the limit of the usual one means nothing to it. */
export function setTotal(
  port: OpenTotals,
  field: PortField,
  total: number | bigint,
  isExtended = false,
): void {
  port.totals[field] = total;
  if (!isExtended && Number(total) === limitOf(field)) (port.stuck ??= []).push(field);
  else if (port.stuck) port.stuck = port.stuck.filter((one) => one !== field);
}

/** As the tools write one, or as sysfs does. */
export function isGuid(name: string): boolean {
  return /^(?:0x[\da-f]{1,16}|(?:[\da-f]{4}:?){3}[\da-f]{4})$/i.test(name);
}

/** ibqueryerrors leaves out a GUID's leading zeros. Any other name stays as it is. */
export function withWholeGuid(name: string): string {
  return /^0x[\da-f]{1,16}$/i.test(name)
    ? `0x${name.slice(2).toLowerCase().padStart(16, "0")}`
    : name;
}

/** `nodes` has the topology's name for each name in the readings that differs. */
export function withNodeNames(
  readings: readonly PortCounters[],
  nodes: Readonly<Record<string, string>> = {},
): PortCounters[] {
  const names = new Map(Object.entries(nodes).map(([name, own]) => [withWholeGuid(name), own]));
  if (names.size === 0) return [...readings];
  return readings.map((reading) => ({
    ...reading,
    ports: reading.ports.map((port) => ({
      ...port,
      node: names.get(withWholeGuid(port.node)) ?? port.node,
    })),
  }));
}
