import { max, min } from "d3-array";
import { checkArgument, objectWith } from "../../core/arguments";
import { FleetlensError, quote } from "../../core/error";
import { unknownName } from "../../core/names";
import { namesGiven, type Rule } from "../../core/options";
import { holdsNumbers, labelsAsNumbers } from "../../core/table/labels";
import type { TimeSpelling } from "../../core/time/option";
import type { LoadReport } from "./load-report";
import { splitUnit } from "./units";

/** One CPU, or other part, of one node. Its measurements are the rows from `start` up to, not including, `end`. */
export interface Series {
  readonly cluster: string;
  readonly node: string;
  readonly cpu: string;
  /** The part in the data's own words, such as "GPU 3, gemm_fp16", if it is not "CPU" and `cpu`. */
  readonly part?: string;
  readonly start: number;
  readonly end: number;
}

export interface Metric {
  readonly name: string;
  /** Such as "°C"; empty when unknown. */
  readonly unit: string;
  /** Which way is an improvement, if that was given. It words a verdict, and never changes one. */
  readonly better?: "higher" | "lower";
  /** One value a row; NaN where the row lacks this metric. */
  readonly values: Float64Array;
  /** By row, why its run of this metric failed. Absent unless the source gives reasons. */
  readonly failures?: ReadonlyMap<number, string>;
}

/** A column that says what a run ran with, such as a driver's version. It is no metric. */
export interface Tag {
  readonly name: string;
  /** Each row's value, as an index into `texts`. It is the empty text where the row has none. */
  readonly codes: Uint32Array;
  readonly texts: readonly string[];
  /** How to read a text such as `1,585`, should the tag be asked for as a metric. */
  readonly decimalMark?: "." | ",";
}

/** What a log entry applies to: everything, or the names as the measurements spell them. */
export type Scope = "all" | readonly string[];

/** A changelog entry: from `time` on, its nodes are expected to be at a new level. */
export interface Change {
  /** Milliseconds since 1970, UTC. */
  readonly time: number;
  readonly clusters: Scope;
  readonly nodes: Scope;
  readonly type: string;
  readonly description: string;
}

/** An outlier log entry: what its nodes measured in this job is kept out of every reference. */
export interface Outlier {
  readonly clusters: Scope;
  readonly nodes: Scope;
  readonly jobid: string;
  readonly description: string;
  /** When the job ran, for the date column of a log that is written. It decides nothing, and is not read back. */
  readonly time?: number;
}

/**
 * Measurements as columns, with their two logs. Rows are grouped by series, and each series is
 * in time order.
 */
export interface History {
  /** The number of rows. */
  readonly length: number;
  /** In natural order. */
  readonly clusters: readonly string[];
  /** In natural order of cluster, node and CPU. None is empty. */
  readonly series: readonly Series[];
  /** Each row's time, in milliseconds since 1970, UTC. */
  readonly time: Float64Array;
  /** Each row's job, as an index into `jobids`. */
  readonly job: Uint32Array;
  readonly jobids: readonly string[];
  readonly metrics: readonly Metric[];
  /** Absent if there are none. */
  readonly tags?: readonly Tag[];
  /** 1 for each row whose run the source itself calls failed, in any metric. Absent if it calls none so. */
  readonly failed?: Uint8Array;
  /** In time order. */
  readonly changes: readonly Change[];
  readonly outliers: readonly Outlier[];
  /** True for generated data, which every view and summary then labels. */
  readonly synthetic: boolean;
  /** What was odd in the input, without being wrong enough to stop. */
  readonly warnings: readonly string[];
  /** What the load did. Not enumerable, so that the same data from two files is equal. */
  readonly report?: LoadReport;
}

/** Which metrics and clusters to take. Each of the two options has two spellings. */
export interface Subjects {
  /** One metric or several. */
  readonly metric?: string | readonly string[];
  /** The same as `metric`. */
  readonly metrics?: readonly string[];
  /** Default: every cluster. */
  readonly cluster?: string;
  /** Like `cluster`, for several. */
  readonly clusters?: readonly string[];
}

export type PartName = Pick<Series, "cpu" | "part">;

const aPart: Rule = objectWith("a series, or a row of a result", "cpu");

/** Which part of its node a series is, such as "CPU 1". Empty if it is the whole node. */
export function describePart(series: PartName): string {
  checkArgument("describePart", series, aPart);
  const { cpu, part } = series;
  return part ?? (cpu === "" ? "" : `CPU ${cpu}`);
}

/** What a copy of a series' name needs, so that `describePart` gives the same words. */
export function partFields({ cpu, part }: PartName): PartName {
  return part === undefined ? { cpu } : { cpu, part };
}

export interface PartColumn {
  readonly heading: "CPU" | "Part";
  readonly cellOf: (one: PartName) => string;
}

/** How a table shows these parts. Where all are CPUs, their numbers are enough. */
export function partColumn(all: readonly PartName[]): PartColumn {
  if (all.every(({ part }) => part === undefined))
    return { heading: "CPU", cellOf: ({ cpu }) => cpu };
  return { heading: "Part", cellOf: describePart };
}

/** Whether any run of a metric gave a value, or failed. */
export function wasRun({ values, failures }: Metric): boolean {
  return Boolean(failures?.size) || !values.every(Number.isNaN);
}

const tagMetrics = new WeakMap<Tag, Metric>();

/** Whoever names a column of numbers as a metric gets it, even if it was taken for a version. */
function tagAsMetric(tag: Tag): Metric {
  const metric = tagMetrics.get(tag) ?? {
    name: tag.name,
    unit: "",
    values: labelsAsNumbers(tag),
  };
  tagMetrics.set(tag, metric);
  return metric;
}

export function findMetric(history: History, name: string): Metric {
  const metric = history.metrics.find((candidate) => candidate.name === name);
  if (metric) return metric;
  const tag = history.tags?.find((candidate) => candidate.name === name);
  if (tag && holdsNumbers(tag)) return tagAsMetric(tag);
  for (const file of history.report?.files ?? []) {
    const reason = file.columns.find((column) => splitUnit(column.name).name === name)?.reason;
    if (reason === undefined) continue;
    throw new FleetlensError(`${quote(name)} is no metric, since ${reason}.`, { file: file.name });
  }
  throw unknownName(
    "metric",
    name,
    history.metrics.map((candidate) => candidate.name),
  );
}

/** The metrics that options choose. By default, all of them and any tag that is `named` as one. */
export function chosenMetrics(
  history: History,
  options: Subjects,
  named: readonly string[] = [],
): readonly Metric[] {
  const find = (name: string): Metric => findMetric(history, name);
  const chosen = namesGiven(options, "metric")?.map(find);
  return [...new Set(chosen ?? [...history.metrics, ...named.map(find)])];
}

/** The clusters that options or settings name, or all of them, in the history's order. */
export function chosenClusters(history: History, options: Subjects): readonly string[] {
  const names = namesGiven(options, "cluster");
  const unknown = names?.find((name) => !history.clusters.includes(name));
  if (unknown !== undefined) throw unknownName("cluster", unknown, history.clusters);
  return history.clusters.filter((name) => names?.includes(name) ?? true);
}

/** The series of those clusters. */
export function chosenSeries(history: History, options: Subjects): readonly Series[] {
  const clusters = new Set(chosenClusters(history, options));
  return history.series.filter(({ cluster }) => clusters.has(cluster));
}

/** The times of the first and the last measurement of some series. */
export function timeExtent(
  { time }: History,
  series: readonly Series[],
): [first: number, last: number] {
  return [
    min(series, ({ start }) => time[start]) ?? Infinity,
    max(series, ({ end }) => time[end - 1]) ?? -Infinity,
  ];
}

/** A copy with other logs. A spread alone would lose the load report. */
export function withEntries(
  history: History,
  logs: Pick<History, "changes" | "outliers">,
): History {
  return Object.defineProperty({ ...history, ...logs }, "report", { value: history.report });
}

/** How the history's own times were read, for later times that leave the same things open. */
export function timeSpellingOf(history: History | undefined): TimeSpelling {
  const { timeZone, dateOrder } = history?.report?.files.at(0) ?? {};
  return { timeZone, dateOrder };
}

const LONGEST_SCANNED = 16;
const scopeSets = new WeakMap<readonly string[], ReadonlySet<string>>();

export function inScope(scope: Scope, name: string): boolean {
  if (scope === "all") return true;
  if (scope.length <= LONGEST_SCANNED) return scope.includes(name);
  const names = scopeSets.get(scope) ?? new Set(scope);
  scopeSets.set(scope, names);
  return names.has(name);
}

export function appliesTo(entry: Change | Outlier, series: Series): boolean {
  return inScope(entry.clusters, series.cluster) && inScope(entry.nodes, series.node);
}

export const aHistory: Rule = objectWith(
  "a history, such as await readHistory(file) gives",
  "series",
  "metrics",
);
