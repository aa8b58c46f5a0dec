import { group } from "d3-array";
import { countsWords, FIELD_OF_METRIC, type PortField } from "./infiniband";
import type { Locator } from "./labelled-readings";
import type { Labels } from "./metrics";
import { setTotal, type OpenTotals, type PortAddress, type PortCounters } from "./port-counters";

/** A metric's totals, from exporters' pages or from Prometheus. */
export interface ExportedSeries {
  readonly metric: string;
  readonly labels: Labels;
  readonly points: readonly ExportedPoint[];
}

export interface ExportedPoint {
  /** Points that share it make one reading. */
  readonly round: number;
  readonly time?: number;
  readonly value: number | bigint;
}

/** The readings that node_exporter's and infiniband_exporter's series make. Others are left out. */
export function exportedPorts(
  series: readonly ExportedSeries[],
  locate: Locator,
  { source, notes }: Pick<PortCounters, "source" | "notes">,
): PortCounters[] {
  const byExporter = group(series, ({ metric }) =>
    metric.startsWith("node_") ? "node_exporter" : "infiniband_exporter",
  );
  const common = { source, notes: [...notes, ...wordNotes(series)] };
  return [...byExporter].flatMap(([format, own]) =>
    roundsOf(own, locate).map((ports) => ({ ...common, format, time: ports[0].time, ports })),
  );
}

function roundsOf(series: readonly ExportedSeries[], locate: Locator): OpenTotals[][] {
  const rounds = new Map<number, OpenTotals[]>();
  for (const { address, counters } of byPort(series, locate)) {
    const own = new Map<number, OpenTotals>();
    for (const [field, points] of counters) {
      for (const { round, time, value } of points) {
        if (!(value >= 0 && value < Infinity)) continue;
        const port = own.get(round) ?? { ...address, time, totals: {} };
        setTotal(port, field, countsWords(field) ? Number(value) / 4 : value);
        own.set(round, port);
      }
    }
    for (const [round, port] of own) {
      if (!rounds.get(round)?.push(port)) rounds.set(round, [port]);
    }
  }
  return [...rounds].sort(([a], [b]) => a - b).map(([, ports]) => ports);
}

interface ExportedPort {
  readonly address: PortAddress;
  readonly counters: Map<PortField, readonly ExportedPoint[]>;
}

function byPort(series: readonly ExportedSeries[], locate: Locator): Iterable<ExportedPort> {
  const ports = new Map<string, ExportedPort>();
  for (const [labels, own] of group(series, (one) => one.labels)) {
    const address = locate(labels);
    if (!address) continue;
    const key = [address.node, address.device, address.port].join("\0");
    const port: ExportedPort = ports.get(key) ?? { address, counters: new Map() };
    ports.set(key, port);
    for (const { metric, points } of own) {
      const field = FIELD_OF_METRIC.get(metric);
      if (field) port.counters.set(field, spliced(port.counters.get(field) ?? [], points));
    }
  }
  return ports.values();
}

/**
 * Two series of one total, from two jobs or from before and after a label changed. Jobs scrape at
 * different moments, and a mix might seem to fall, so the shorter adds only what lies beyond the other.
 */
function spliced(
  a: readonly ExportedPoint[],
  b: readonly ExportedPoint[],
): readonly ExportedPoint[] {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  if (short.length === 0) return long;
  const precedes = (one: ExportedPoint, next: ExportedPoint): boolean =>
    one.round < next.round && one.value <= next.value;
  return [
    ...short.filter((point) => precedes(point, long[0])),
    ...long,
    ...short.filter((point) => precedes(long[long.length - 1], point)),
  ];
}

/** Bytes come in fours, as the hardware counts words. */
function wordNotes(series: readonly ExportedSeries[]): string[] {
  const hasWords = series.some(
    ({ metric, points }) =>
      /^infiniband_.*_data_bytes_total$/.test(metric) &&
      points.some(({ value }) => Number(value) % 4 > 0),
  );
  if (!hasWords) return [];
  return [
    "infiniband_exporter's totals of bytes are not multiples of 4. Before version 0.10.0 it gives " +
      "a quarter of the bytes, so a full cable would not show. Upgrade it.",
  ];
}
