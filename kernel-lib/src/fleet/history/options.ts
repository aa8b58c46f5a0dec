import { unknownName } from "../../core/names";
import {
  arrayOfNames,
  checkOptions,
  filledText,
  isText,
  oneOf,
  rule,
  trueOrFalse,
  type Rule,
} from "../../core/options";
import { encodingNamed } from "../../core/table/encodings";
import type { TableOptions } from "../../core/table/options";
import { zoneNamed } from "../../core/time/zones";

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
  /**
   * Columns that say what a run ran with, such as `["driver", "cuda"]`. They are neither metrics
   * nor part of the series, and their text is kept as written.
   */
  readonly tags?: readonly string[];
  /** Columns of the measurements that are not to be read. */
  readonly ignoreColumns?: readonly string[];
  /** Units by metric name. They replace those read from the header or guessed. */
  readonly units?: Readonly<Record<string, string>>;
  /** Which way is an improvement, by metric name. */
  readonly better?: Readonly<Record<string, "higher" | "lower">>;
  /** The cluster of measurements that name none. "default" by default. */
  readonly defaultCluster?: string;
  /** The node of measurements that name none. It vouches that they are all of one node. */
  readonly defaultNode?: string;
  /** Reads a table with a column for each node, as Grafana exports it, as this metric. */
  readonly columnPerNode?: string;
  /** Takes a table with no time column for one run, as `peers` can. Its times are then in 1970. */
  readonly untimed?: boolean;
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

// A Map would pass for an object with no entries.
const eachValue =
  (accepts: Rule["accepts"]) =>
  (value: unknown): boolean =>
    Object.prototype.toString.call(value) === "[object Object]" &&
    Object.values(value as object).every(accepts);
const textsByName = eachValue((item) => item === undefined || isText(item));

const RULES: Readonly<Record<keyof HistoryOptions, Rule>> = {
  columns: rule('column names by role, such as { node: "machine" }', textsByName),
  series: arrayOfNames,
  tags: arrayOfNames,
  ignoreColumns: arrayOfNames,
  better: rule(
    '"higher" or "lower" by metric, such as { latency: "lower" }',
    eachValue(oneOf(["higher", "lower"]).accepts),
  ),
  units: rule('units by metric, such as { power: "W" }', textsByName),
  defaultCluster: filledText("a name"),
  defaultNode: filledText("a name"),
  columnPerNode: filledText("the name of a metric"),
  timeZone: rule('a zone such as "Europe/Paris"', isText),
  dateOrder: oneOf(["dmy", "mdy"]),
  decimalMark: oneOf([".", ","]),
  encoding: rule('a name such as "windows-1252"', isText),
  skipBadRows: trueOrFalse,
  synthetic: trueOrFalse,
  untimed: trueOrFalse,
};

/** Checks options before any reading starts. `others` are the caller's own, beside the two logs. */
export function checkHistoryOptions(options: HistoryOptions, others: readonly string[] = []): void {
  checkOptions(options, RULES, ["changelog", "outliers", ...others]);
  const roles = Object.keys(USUAL_NAMES);
  const unknown = Object.keys(options.columns ?? {}).find((role) => !roles.includes(role));
  if (unknown !== undefined) throw unknownName("column role", unknown, roles);
  zoneNamed(options.timeZone);
  encodingNamed(options.encoding);
}
