import { readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { FleetlensError } from "../../core/error";
import { PORT_COUNTERS, portTotal } from "../../network/counters/infiniband";
import { isVirtualDevice } from "../../network/counters/metrics";
import type { CounterSource, Reading } from "../../network/counters/source";
import { TopologyBuilder } from "../../network/topology/builder";
import type { Topology } from "../../network/topology/topology";

export interface LocalMachine {
  /** This host, and a node for the far end of each of its interfaces. */
  readonly topology: Topology;
  readonly source: CounterSource;
}

type PortReading = Omit<Reading, "node"> & { readonly port: string };

/** Each with its place among the numbers of a line of /proc/net/dev. */
const INTERFACE_COUNTERS = [
  [9, { counter: "packets", unit: "packets" }],
  [1, { counter: "packets", unit: "packets", direction: "in" }],
  [8, { counter: "bytes", unit: "bytes" }],
  [0, { counter: "bytes", unit: "bytes", direction: "in" }],
  [2, { counter: "errors", unit: "errors" }],
  [11, { counter: "discards", unit: "packets" }],
] as const;

/** Whether `localMachine` has anything to read, as on Linux. */
export function hasLocalCounters(): boolean {
  return readPorts("/").length > 0;
}

/** This machine's own network counters. Throws where the system offers none. */
export function localMachine(): LocalMachine {
  return machineAt("/", hostname() || "this machine");
}

export function machineAt(root: string, host: string): LocalMachine {
  const read = (): PortReading[] => {
    const readings = readPorts(root);
    if (readings.length > 0) return readings;
    throw new FleetlensError(
      "This system offers no network counters in /proc/net/dev or /sys/class/infiniband. " +
        "Ask hasLocalCounters() first, or read an exporter.",
    );
  };
  const ports = new Set(read().map(({ port }) => port));
  const builder = new TopologyBuilder();
  const self = builder.addNode({ id: host, kind: "host" });
  for (const port of ports) {
    const far = builder.addNode({ id: `${host}/${port}`, name: `beyond ${port}`, kind: "other" });
    builder.addCable(self, far, { fromPort: port });
  }
  const source: CounterSource = {
    name: "this machine",
    read: () =>
      Promise.resolve().then(() => {
        const known = read().filter(({ port }) => ports.has(port));
        return { time: Date.now(), readings: known.map((reading) => ({ ...reading, node: host })) };
      }),
  };
  return { topology: builder.finish(host), source };
}

function readPorts(root: string): PortReading[] {
  const fabric = readInfiniband(path.join(root, "sys/class/infiniband"));
  // IP over InfiniBand is in the adapter's counters already.
  const isCounted = (name: string): boolean => fabric.length > 0 && name.startsWith("ib");
  const lines = contentOf(path.join(root, "proc/net/dev")).split("\n");
  const interfaces = lines.flatMap((line) => {
    const [, port = "", numbers = ""] = /^\s*(\S+):((?:\s*\d+\b){16})/.exec(line) ?? [];
    if (port === "" || isCounted(port) || (port !== "lo" && isVirtualDevice(port))) return [];
    const totals = numbers.trim().split(/\s+/).map(BigInt);
    return INTERFACE_COUNTERS.map(([at, counter]) => ({
      ...counter,
      port,
      value: totals[at],
      cumulative: true,
    }));
  });
  return [...fabric, ...interfaces];
}

function readInfiniband(folder: string): PortReading[] {
  return entriesOf(folder).flatMap((device) =>
    entriesOf(path.join(folder, device, "ports")).flatMap((port) =>
      PORT_COUNTERS.flatMap((counter) => {
        const total = contentOf(path.join(folder, device, "ports", port, "counters", counter.file));
        if (!/^\d+$/.test(total)) return [];
        return [{ ...portTotal(counter, BigInt(total)), port: `${device}/${port}` }];
      }),
    ),
  );
}

// Drivers differ in which files they have, and some have files that fail when read.
function contentOf(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return "";
  }
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
