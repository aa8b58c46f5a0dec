import { rejectUnknownOptions, unknownName } from "../../core/names";
import { badOption, type TableOptions } from "../../core/table/options";
import { zoneNamed } from "../../core/table/zones";

/** The column that plays each role in the measurements, where it has none of the usual names. */
export interface ColumnNames {
  readonly cluster?: string;
  readonly node?: string;
  readonly cpu?: string;
  readonly jobid?: string;
  readonly time?: string;
  /** In long form: the metric's name. */
  readonly metric?: string;
  /** In long form: the number. */
  readonly value?: string;
  /** In long form: joins the metric's name, as `dram` does in `power_dram`. */
  readonly subgroup?: string;
  /** In long form: the metric's unit. */
  readonly unit?: string;
}

/** How to read measurements, wherever they come from. */
export interface HistoryOptions extends TableOptions {
  readonly columns?: ColumnNames;
  /**
   * Columns that tell series apart, beside cluster, node and CPU, such as `["gpu"]`. They join
   * the series' `cpu`. Where there is no node column, the first of them is the `node`.
   */
  readonly series?: readonly string[];
  /** Columns of the measurements that are not to be read. */
  readonly ignoreColumns?: readonly string[];
  /** Units by metric name. They replace those read from the header or guessed. */
  readonly units?: Readonly<Record<string, string>>;
  /** Which way is an improvement, by metric name. */
  readonly better?: Readonly<Record<string, "higher" | "lower">>;
  /** The cluster of measurements that name none. "default" by default. */
  readonly defaultCluster?: string;
  /** Marks the data as generated, so that every view and summary says so. */
  readonly synthetic?: boolean;
}

export type Role = keyof ColumnNames;

export const USUAL_NAMES: Readonly<Record<Role, readonly string[]>> = {
  cluster: ["cluster", "cluster_name"],
  node: ["node", "hostname", "host", "node_name", "node_id"],
  cpu: ["cpu", "cpu_id", "socket"],
  jobid: ["jobid", "job"],
  time: ["time", "timestamp", "date", "start_time", "datetime"],
  metric: ["metric", "kind"],
  value: ["value"],
  subgroup: ["subgroup"],
  unit: ["unit"],
};

type Rule = readonly [expected: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const isRecord = (value: unknown): value is object =>
  Object.prototype.toString.call(value) === "[object Object]";
const isTextRecord = (value: unknown): boolean =>
  isRecord(value) && Object.values(value).every((item) => item === undefined || isText(item));
const isDirections = (value: unknown): boolean =>
  isRecord(value) && Object.values(value).every((way) => way === "higher" || way === "lower");
const names: Rule = ["an array of names", (value) => Array.isArray(value) && value.every(isText)];
const trueOrFalse: Rule = ["true or false", (value) => typeof value === "boolean"];

const RULES: Readonly<Record<keyof HistoryOptions, Rule>> = {
  columns: ['column names by role, such as { node: "machine" }', isTextRecord],
  series: names,
  ignoreColumns: names,
  better: ['"higher" or "lower" by metric, such as { latency: "lower" }', isDirections],
  units: ['units by metric, such as { power: "W" }', isTextRecord],
  defaultCluster: ["a name", (value) => isText(value) && value !== ""],
  timeZone: ['a zone such as "Europe/Paris"', isText],
  dateOrder: ['"dmy" or "mdy"', (value) => value === "dmy" || value === "mdy"],
  decimalMark: ['"." or ","', (value) => value === "." || value === ","],
  skipBadRows: trueOrFalse,
  synthetic: trueOrFalse,
};

/** Checks options before any reading starts. `others` are the caller's own, beside the two logs. */
export function checkOptions(options: HistoryOptions, others: readonly string[] = []): void {
  if (!isRecord(options)) throw badOption("argument", options, "an object");
  rejectUnknownOptions(options, ["changelog", "outliers", ...Object.keys(RULES), ...others]);
  for (const [name, [expected, accepts]] of Object.entries(RULES)) {
    const value = options[name as keyof HistoryOptions];
    if (value !== undefined && !accepts(value)) throw badOption(name, value, expected);
  }
  const roles = Object.keys(USUAL_NAMES);
  const unknown = Object.keys(options.columns ?? {}).find((role) => !roles.includes(role));
  if (unknown !== undefined) throw unknownName("column role", unknown, roles);
  zoneNamed(options.timeZone);
}
