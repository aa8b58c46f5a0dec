import { FleetlensError, quote } from "../../core/error";
import { compareNaturally, unknownName } from "../../core/names";
import { theOption } from "../../core/options";
import { holdsNumbers } from "../../core/table/labels";
import type { Column, Narrowing, Table, TextColumn, ValueColumn } from "../../core/table/table";
import { takeRows } from "../../core/table/take-rows";
import {
  DEFAULT_CLUSTER,
  historyFromTables,
  withTimesOfDay,
  type HistoryTables,
} from "./from-tables";
import type { History, Metric } from "./history";
import { isNameOf, MeasurementLayout } from "./measurement-layout";
import { mayName, narrowingOf } from "./narrow";
import type { HistoryOptions } from "./options";
import { hasPeriod, type Selection } from "./selection";
import { splitUnit } from "./units";
import { NOT_ASKED_FOR, refuseUnread } from "./unread-columns";

/** The names that tables have, in rows that are selected or not. */
interface Contents {
  /** In natural order. */
  readonly clusters: readonly string[];
  readonly labels: readonly string[];
  readonly hasSubgroups: boolean;
}

export function nothingSelected(): FleetlensError {
  return new FleetlensError(
    "There are no measurements of the cluster, metrics and period asked for. Ask for more.",
  );
}

export function refuseEmptyMetrics({ metrics }: Selection, measured: readonly string[]): void {
  const empty = metrics?.find((name) => !measured.includes(name));
  if (empty === undefined) return;
  throw new FleetlensError(
    `No measurement that was read has ${quote(empty)}. Ask for another metric.`,
  );
}

/** The history of a selection; undefined if the tables have rows, but it has none. */
export function selectedHistory(
  read: HistoryTables,
  selection: Selection,
  options: HistoryOptions,
): History | undefined {
  const tables = withTimesOfDay(read, options);
  const { clusters: wanted, metrics } = selection;
  const isDated = hasPeriod(selection);
  if (!wanted && !metrics && !isDated) return historyFromTables(tables, options);

  const { clusters, labels, hasSubgroups } = contentsOf(tables.measurements, options);
  const absent = wanted?.find((cluster) => !clusters.includes(cluster));
  if (absent !== undefined && clusters.length > 0) throw unknownName("cluster", absent, clusters);
  const names = labels.map((label) => splitUnit(label).name);
  const isKnown = (metric: string): boolean =>
    labels.some((label) => mayName(label, metric, hasSubgroups));
  const unknown = metrics?.find((metric) => !isKnown(metric));
  if (unknown !== undefined) {
    refuseTwoUses(unknown, options);
    refuseUnread(unknown, tables.measurements, options);
  }
  if (unknown !== undefined && labels.length > 0) {
    throw unknownName("metric", unknown, [...new Set(names)]);
  }
  if (labels.length === 0 || clusters.length === 0) {
    const isEmpty = tables.measurements.every(({ length }) => length === 0);
    // With no rows or no numbers, reading it whole tells why.
    return isEmpty && isDated ? undefined : historyFromTables(tables, options);
  }

  const layout = new MeasurementLayout(options);
  const isDefault = wanted?.includes(defaultClusterOf(options)) ?? true;
  const measurements = tables.measurements
    .filter(({ header }) => isDefault || layout.locate(header, {}).cluster !== undefined)
    .map((table) => selectRows(table, narrowingOf(layout, selection, table.header, {})));
  if (measurements.every(({ length }) => length === 0)) return undefined;

  const others = wanted ? clusters.filter((other) => !wanted.includes(other)) : [];
  const isUnread = (name: string): boolean => isKnown(name) && metrics?.includes(name) === false;
  const history = historyFromTables(
    { ...tables, measurements, unread: { clusters: others, isDated } },
    withoutMetrics(options, isUnread),
  );
  const metricNamed = (name: string): Metric => {
    const found = history.metrics.find((metric) => metric.name === name);
    if (found) return found;
    // A cluster may lack a metric that others have.
    if (others.length > 0 && (!hasSubgroups || !names.includes(name))) {
      return { name, unit: "", values: new Float64Array(history.length).fill(NaN) };
    }
    const present = history.metrics.map((metric) => metric.name);
    throw unknownName("metric", name, present);
  };
  // Not a copy, which would lose the load report.
  return Object.assign(history, metrics && { metrics: [...new Set(metrics)].map(metricNamed) });
}

function refuseTwoUses(metric: string, { tags = [], series = [] }: HistoryOptions): void {
  const isIn = (names: readonly string[]): boolean => names.some((name) => isNameOf(metric, name));
  if (!isIn(tags) && !isIn(series)) return;
  const [use, option] = isIn(tags)
    ? ["a tag", theOption("tags", "--tag")]
    : ["part of the series", theOption("series")];
  throw new FleetlensError(
    `${quote(metric)} cannot be both a metric and ${use}, so ${theOption("metric")} and ` +
      `${option} contradict each other. Take it out of one.`,
  );
}

export function contentsOf(tables: readonly Table[], options: HistoryOptions): Contents {
  const layout = new MeasurementLayout(options);
  const clusters = new Set<string>();
  const labels = new Set<string>();
  let hasSubgroups = false;
  for (const { header, columns, name } of tables) {
    const { roles, openColumns, statusColumns } = layout.usesOf(header, { file: name });
    const textsOf = (at: number): readonly string[] =>
      columns[at].kind === "text" ? columns[at].texts.filter((text) => text !== "") : [];
    const own = roles.cluster === undefined ? [defaultClusterOf(options)] : textsOf(roles.cluster);
    for (const cluster of own) clusters.add(cluster.normalize());
    const kinds = layout.plan(header, { file: name });
    const isNumeric = (at: number): boolean =>
      openColumns.includes(at) || statusColumns.includes(at)
        ? holdsNumbers({ texts: textsOf(at) })
        : kinds[at] === "number?" && !("example" in columns[at]);
    const wide = header.filter((_, at) => isNumeric(at));
    for (const label of roles.metric === undefined ? wide : textsOf(roles.metric))
      labels.add(label);
    hasSubgroups ||= roles.subgroup !== undefined;
  }
  return { clusters: [...clusters].sort(compareNaturally), labels: [...labels], hasSubgroups };
}

function defaultClusterOf({ defaultCluster = DEFAULT_CLUSTER }: HistoryOptions): string {
  return defaultCluster.normalize();
}

/** A unit for a metric that was not read is no slip. */
function withoutMetrics(
  options: HistoryOptions,
  isUnread: (name: string) => boolean,
): HistoryOptions {
  const kept = <Value>(byMetric: Readonly<Record<string, Value>> = {}): Record<string, Value> =>
    Object.fromEntries(Object.entries(byMetric).filter(([name]) => !isUnread(name)));
  return { ...options, units: kept(options.units), better: kept(options.better) };
}

/** The table with only the rows and columns that are wanted. Its texts all stay. */
export function selectRows(table: Table, narrowing: Narrowing): Table {
  const wanted = table.columns.map((column, index): Column =>
    narrowing.unwanted.includes(index) && column.kind === "number"
      ? { kind: "skip", reason: NOT_ASKED_FOR }
      : column,
  );
  const rows = wantedRows(table, narrowing);
  const narrower = { ...table, columns: wanted };
  return rows ? takeRows(narrower, rows) : narrower;
}

/** Undefined if that is all of them. */
function wantedRows(table: Table, { names, period }: Narrowing): Uint32Array | undefined {
  const isLeftOut = new Uint8Array(table.length);
  for (const { column, accepts } of names) {
    const { codes, texts } = table.columns[column] as TextColumn;
    const isAccepted = texts.map(accepts);
    for (let row = 0; row < codes.length; row++) if (!isAccepted[codes[row]]) isLeftOut[row] = 1;
  }
  if (period) {
    const { values: times } = table.columns[period.column] as ValueColumn;
    for (let row = 0; row < times.length; row++) {
      if (times[row] < period.since || times[row] >= period.until) isLeftOut[row] = 1;
    }
  }
  if (!isLeftOut.includes(1)) return undefined;
  const rows = new Uint32Array(table.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (!isLeftOut[row]) rows[count++] = row;
  return rows.slice(0, count);
}
