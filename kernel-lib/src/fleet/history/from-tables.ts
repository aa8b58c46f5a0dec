import { FleetlensError, quote } from "../../core/error";
import { compareNaturally, joinKey } from "../../core/names";
import type { Table, TextColumn } from "../../core/table/table";
import { Dictionary } from "../../core/table/text-column";
import { arrange, type Arrangement } from "./arrange";
import type { History } from "./history";
import { makeReport } from "./load-report";
import { LogWarnings } from "./log-warnings";
import { lookAlikeWarnings } from "./look-alikes";
import { MeasurementLayout } from "./measurement-layout";
import { metricSources } from "./metric-sources";
import { gatherMetrics } from "./metrics";
import type { HistoryOptions } from "./options";
import { changesOf, outliersOf } from "./read-logs";
import { rowKeys, type Part } from "./row-keys";
import { ScopeResolver, type Unread } from "./scopes";

/** Tables of any format, each read with its own layout. */
export interface HistoryTables {
  readonly measurements: readonly Table[];
  readonly changelog: readonly Table[];
  readonly outliers: readonly Table[];
  readonly unread?: Unread;
  /** About files that were not read. */
  readonly warnings?: readonly string[];
}

export const DEFAULT_CLUSTER = "default";

/** Where every source ends: tables → series and jobs → rows in order → metrics → logs. */
export function historyFromTables(tables: HistoryTables, options: HistoryOptions): History {
  const all = [...tables.measurements, ...tables.changelog, ...tables.outliers];
  const warnings = [tables, ...all].flatMap((one) => one.warnings ?? []);
  const parts = partsOf(tables.measurements, options);
  const arrangement = arrange(
    rowKeys(parts.map(withKeyInCpu), options.defaultCluster ?? DEFAULT_CLUSTER),
  );
  const { series, time, job, jobids } = arrangement;
  if (time.length === 0) throw nothingRead(parts, "There are no measurements.", warnings);
  const gathered = gatherMetrics(metricSources(parts, warnings), arrangement, options, warnings);
  const { metrics } = gathered;
  const mayLackMetrics = Boolean(tables.unread?.clusters.length);
  if (metrics.length === 0 && !mayLackMetrics)
    throw nothingRead(parts, noMetricCause(parts), warnings);

  warnings.push(...lookAlikeWarnings(series));
  const isUnnamed =
    !options.defaultCluster && parts.every(({ roles }) => roles.cluster === undefined);
  const logWarnings = new LogWarnings();
  const scopes = new ScopeResolver(series, isUnnamed, logWarnings, tables.unread);
  const changes = changesOf(tables.changelog, scopes);
  const outliers = outliersOf(tables.outliers, scopes, arrangement, options, logWarnings);
  const history: History = {
    length: time.length,
    clusters: [...new Set(series.map(({ cluster }) => cluster))],
    series,
    time,
    job,
    jobids,
    metrics,
    ...failedRuns(parts, arrangement),
    changes,
    outliers,
    synthetic: options.synthetic ?? false,
    warnings: [...new Set([...warnings, ...logWarnings.list()])],
  };
  const report = makeReport(parts, tables, gathered, options);
  return Object.defineProperty(history, "report", { value: report });
}

/** In order of name, so that equal times come out alike however the files were listed. */
function partsOf(tables: readonly Table[], options: HistoryOptions): Part[] {
  const layout = new MeasurementLayout(options);
  layout.checkIgnored(tables.map(({ header }) => header));
  let end = 0;
  return [...tables]
    .sort((a, b) => compareNaturally(a.name, b.name))
    .map((table) => {
      const offset = end;
      end += table.length;
      const place = { file: table.name };
      const roles = layout.locate(table.header, place);
      return { table, offset, roles, keyColumns: layout.keyColumns(table.header, roles, place) };
    });
}

/** A run has failed if any of the rows that make it up says so. */
function failedRuns(
  parts: readonly Part[],
  { targets, time }: Arrangement,
): Pick<History, "failed"> {
  if (!parts.some(({ table }) => table.failed?.includes(1))) return {};
  const failed = new Uint8Array(time.length);
  for (const { table, offset } of parts) {
    table.failed?.forEach((flag, row) => (failed[targets[offset + row]] |= flag));
  }
  return { failed };
}

function noMetricCause([{ table }]: readonly Part[]): string {
  const texts = table.columns.flatMap((column, index) =>
    column.kind === "skip" && column.example
      ? [` ${quote(table.header[index])} has text such as ${quote(column.example.text)}.`]
      : [],
  );
  return `No column has numbers, so there is no metric.${texts.slice(0, 3).join("")}`;
}

function nothingRead(parts: readonly Part[], cause: string, warnings: string[]): FleetlensError {
  const file = parts.length === 1 ? parts[0].table.name : undefined;
  return new FleetlensError([cause, ...warnings.slice(0, 1)].join(" "), { file });
}

/** Joins the further columns of the series key into the CPU's, which names a part of a node. */
function withKeyInCpu(part: Part): Part {
  const { table, roles, keyColumns } = part;
  if (keyColumns.length === 0) return part;
  const sources = [...(roles.cpu === undefined ? [] : [roles.cpu]), ...keyColumns].map(
    (column) => table.columns[column] as TextColumn,
  );
  const columns = [...table.columns, sources.length === 1 ? sources[0] : joined(sources)];
  return { ...part, table: { ...table, columns }, roles: { ...roles, cpu: columns.length - 1 } };
}

function joined(columns: readonly TextColumn[]): TextColumn {
  const keys = new Dictionary();
  const quoted = columns.map(({ texts }) => texts.map((text) => joinKey([text])));
  const codes = columns[0].codes.map((_, row) =>
    keys.codeOf(columns.map((column, index) => quoted[index][column.codes[row]]).join(", ")),
  );
  return { kind: "text", codes, texts: keys.texts };
}
