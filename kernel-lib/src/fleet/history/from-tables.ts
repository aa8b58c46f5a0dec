import { FleetlensError, quote } from "../../core/error";
import { compareNaturally } from "../../core/names";
import { theOption } from "../../core/options";
import type { Table } from "../../core/table/table";
import { arrange, type Arrangement } from "./arrange";
import { fewerWarnings } from "./fewer-warnings";
import { failedRuns } from "./gather-failures";
import { asRead, gatherTags } from "./gather-tags";
import { describeGuesses, versionColumns, withOpenAsMetrics, withUse } from "./guess-columns";
import { columnsTakingTurns, differing, tellingColumns } from "./guess-series";
import type { History, Tag } from "./history";
import { makeReport } from "./load-report";
import { LogWarnings } from "./log-warnings";
import { lookAlikeWarnings } from "./look-alikes";
import { isNameOf, MeasurementLayout } from "./measurement-layout";
import { metricSources, type MetricSource } from "./metric-sources";
import { Conflict, gatherMetrics } from "./metrics";
import { areListsFixed, withListsSpread } from "./node-lists";
import type { HistoryOptions } from "./options";
import type { Part } from "./part";
import { changesOf, outliersOf } from "./read-logs";
import { DATED_RERUNS, rerunNumbers } from "./reruns";
import { rowKeys } from "./row-keys";
import { ScopeResolver, type Unread } from "./scopes";
import { withWholeTimes, zoneColumnWarnings } from "./time-of-day";
import type { Coded } from "./combine";
import { withoutRequests } from "./requests";
import { withStatuses } from "./status-columns";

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
export function historyFromTables(read: HistoryTables, options: HistoryOptions): History {
  const tables = withTimesOfDay(read, options);
  const all = [...tables.measurements, ...tables.changelog, ...tables.outliers];
  const warnings = [tables, ...all].flatMap((one) => one.warnings ?? []);
  const { parts, arrangement, gathered, remarks } = assemble(
    withoutRequests(tables.measurements, options, warnings),
    options,
    warnings,
  );
  const { series, time, job, jobids } = arrangement;
  warnings.push(...remarks, ...parts.flatMap(({ table }) => zoneColumnWarnings(table, options)));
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
    ...gatherTags(parts, arrangement, options),
    ...failedRuns(parts, arrangement),
    changes,
    outliers,
    synthetic: options.synthetic ?? false,
    warnings: [...new Set([...fewerWarnings(warnings), ...logWarnings.list()])],
  };
  const report = makeReport(parts, tables, gathered, options);
  return Object.defineProperty(history, "report", { value: report });
}

export function withTimesOfDay(tables: HistoryTables, options: HistoryOptions): HistoryTables {
  const layout = new MeasurementLayout(options);
  const measurements = tables.measurements.map((table) => withWholeTimes(table, layout, options));
  return { ...tables, measurements };
}

const RERUNS = `With no time, the rows of one series are taken for reruns, in the order of the file. If a column tells them apart, name it with ${theOption("series")}.`;

interface Assembly {
  readonly parts: readonly Part[];
  readonly arrangement: Arrangement;
  readonly gathered: ReturnType<typeof gatherMetrics>;
  readonly remarks: readonly string[];
}

/** What is tried so that no series mixes rows that do not belong together. */
interface Attempt {
  readonly telling: readonly string[];
  readonly swept: readonly string[];
  readonly sideBySide: readonly Tag[];
  readonly asReruns: boolean;
  /** Which run of its series and date each row is. */
  readonly ofTheDay?: Coded;
}

/** Columns such as `gpu` tell series apart unasked where rows conflict, or their values take turns. */
function assemble(tables: readonly Table[], options: HistoryOptions, warnings: string[]): Assembly {
  const layout = new MeasurementLayout(options);
  const given = partsOf(tables, layout, options, warnings);
  const isUntimed = given.some(({ roles }) => roles.time === undefined);
  const isNamedTag = ({ name }: Tag): boolean =>
    options.tags?.some((tag) => isNameOf(name, tag)) ?? false;

  const afterConflict = (
    tried: Attempt,
    keyed: readonly Part[],
    arrangement: Arrangement,
    sources: readonly MetricSource[],
  ): Attempt | undefined => {
    if (tried.asReruns || tried.ofTheDay) return undefined;
    const withReruns = (): Attempt | undefined => {
      const ofTheDay = rerunNumbers(sources, arrangement, options);
      return ofTheDay && { ...tried, ofTheDay };
    };
    if (tried.sideBySide.length > 0) return withReruns();
    const telling = tried.telling.length === 0 ? tellingColumns(keyed, arrangement) : [];
    if (telling.length > 0) return { ...tried, telling };
    if (isUntimed) return { ...tried, asReruns: true };
    const named = gatherTags(keyed, asRead(keyed)).tags?.filter(isNamedTag) ?? [];
    const sideBySide = differing(named, arrangement);
    return sideBySide.length > 0 ? { ...tried, sideBySide } : withReruns();
  };

  const attempt = (tried: Attempt): Assembly => {
    const keyed = withUse(given, "keyColumns", [...tried.telling, ...tried.swept]);
    const arrangement = arrange(
      rowKeys(keyed, options.defaultCluster ?? DEFAULT_CLUSTER, tried.asReruns),
      [...tried.sideBySide, ...(tried.ofTheDay ? [tried.ofTheDay] : [])],
    );
    if (arrangement.time.length === 0)
      throw nothingRead(keyed, "There are no measurements.", warnings);
    const tags = versionColumns(keyed, arrangement);
    const remarks = tried.asReruns ? [RERUNS] : tried.ofTheDay ? [DATED_RERUNS] : [];
    const parts = withUse(keyed, "tagColumns", tags).map((part) =>
      layout.wanted ? part : withOpenAsMetrics(part, options, remarks),
    );
    const sources = metricSources(parts, remarks);
    let gathered: Assembly["gathered"];
    try {
      gathered = gatherMetrics(sources, arrangement, options, remarks);
    } catch (error) {
      const next = error instanceof Conflict && afterConflict(tried, keyed, arrangement, sources);
      if (next) return attempt(next);
      throw error;
    }
    const { swept, mixed } = columnsTakingTurns(keyed, arrangement, options);
    const leavesMetric = gathered.metrics.some(({ name }) => !swept.includes(name));
    // Whoever names the series has chosen, and is only warned.
    if (swept.length > 0 && leavesMetric && !options.series?.length)
      return attempt({ ...tried, swept: [...tried.swept, ...swept] });
    const sideBySide = tried.sideBySide.map(({ name }) => name);
    remarks.push(...describeGuesses({ ...tried, mixed: [...swept, ...mixed], tags, sideBySide }));
    return { parts, arrangement, gathered, remarks };
  };
  return attempt({ telling: [], swept: [], sideBySide: [], asReruns: false });
}

/** In order of name, so that equal times come out alike however the files were listed. */
function partsOf(
  tables: readonly Table[],
  layout: MeasurementLayout,
  options: HistoryOptions,
  warnings: string[],
): Part[] {
  layout.checkNamed(tables.map(({ header }) => header));
  const read = [...tables]
    .sort((a, b) => compareNaturally(a.name, b.name))
    .map((table) => ({ ...layout.usesOf(table.header, { file: table.name }), table }));
  const areFixed = areListsFixed(read);
  let end = 0;
  return read.map((one) => {
    const part = { ...one, ...withListsSpread(one, areFixed, warnings), offset: end };
    end += part.table.length;
    return withStatuses(part, layout.wanted ? undefined : options, warnings);
  });
}

function noMetricCause([{ table }]: readonly Part[]): string {
  const isLog = table.header.some((name) => /^description$/i.test(name));
  const log = isLog
    ? " It looks like a changelog or an outlier log, which is given beside the measurements."
    : "";
  const texts = table.columns.flatMap((column, index) =>
    column.kind === "skip" && column.example
      ? [` ${quote(table.header[index])} has text such as ${quote(column.example.text)}.`]
      : [],
  );
  return `No column has numbers, so there is no metric.${texts.slice(0, 3).join("")}${log}`;
}

function nothingRead(parts: readonly Part[], cause: string, warnings: string[]): FleetlensError {
  const file = parts.length === 1 && !parts[0].table.files ? parts[0].table.name : undefined;
  return new FleetlensError([cause, ...warnings.slice(0, 1)].join(" "), { file });
}
