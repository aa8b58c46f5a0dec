import { group, greatest } from "d3-array";
import { countsWords, FIELD_OF_METRIC } from "./infiniband";
import type { Locator } from "./labelled-readings";
import type { Labels } from "./metrics";
import { setTotal, type OpenTotals, type PortCounters } from "./port-counters";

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
  return [...byExporter].flatMap(([format, own]) =>
    roundsOf(own, locate).map((ports) => ({ source, format, time: ports[0].time, ports, notes })),
  );
}

function roundsOf(series: readonly ExportedSeries[], locate: Locator): OpenTotals[][] {
  const located = series.flatMap(({ metric, labels, points }) => {
    const [field, address] = [FIELD_OF_METRIC.get(metric), locate(labels)];
    if (!field || !address) return [];
    return { field, address, points, key: [address.node, address.device, address.port].join("\0") };
  });
  const rounds = new Map<number, Map<string, OpenTotals>>();
  for (const copies of group(located, ({ key, field }) => `${key}\0${field}`).values()) {
    // Two jobs scrape a port at different moments, so a mix of their totals might seem to fall.
    const fullest = greatest(copies, ({ points }) => points.length) ?? copies[0];
    const { field, address, points, key } = fullest;
    for (const { round, time, value } of points) {
      if (!(value >= 0 && value < Infinity)) continue;
      const ports = rounds.get(round) ?? new Map<string, OpenTotals>();
      const port = ports.get(key) ?? { ...address, time, totals: {} };
      setTotal(port, field, countsWords(field) ? Number(value) / 4 : value);
      rounds.set(round, ports.set(key, port));
    }
  }
  return [...rounds].sort(([a], [b]) => a - b).map(([, ports]) => [...ports.values()]);
}
