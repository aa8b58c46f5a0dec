import { FleetlensError, quote } from "../support/error";
import { compareNaturally } from "../support/names";
import type { Table } from "../table/table";
import { arrange } from "./arrange";
import type { History } from "./history";
import { LogWarnings } from "./log-warnings";
import { changesOf, outliersOf } from "./logs";
import { lookAlikeWarnings } from "./look-alikes";
import { makeReport } from "./make-report";
import { MeasurementLayout } from "./measurement-layout";
import { metricSources } from "./metric-sources";
import { gatherMetrics } from "./metrics";
import type { HistoryOptions } from "./options";
import { rowKeys, type Part } from "./row-keys";
import { ScopeResolver, type Unread } from "./scopes";
import { withKeyInCpu } from "./series-key";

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
