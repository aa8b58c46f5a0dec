import { InvalidArgumentError, Option, type Command } from "commander";
import type { SelectionOptions } from "../fleet/history/selection";
import type { ReadOptions } from "../io/fleet/read-history";
import { parseNames } from "./flag-values";

/** The flags of `addReadFlags`, as commander hands them to an action. */
export interface ReadFlags extends Omit<
  ReadOptions,
  "columns" | "units" | "ignoreColumns" | "tags" | keyof SelectionOptions
> {
  readonly column?: Readonly<Record<string, string>>;
  readonly unit?: Readonly<Record<string, string>>;
  readonly tag?: readonly string[];
  readonly ignoreColumn?: readonly string[];
}

/** Adds a flag for each option of `readHistory`. */
export function addReadFlags(command: Command): Command {
  const flags = [
    new Option("--changelog <file>", "changes after which a new level is expected").argParser(list),
    new Option("--outliers <file>", "jobs to keep out of every reference").argParser(list),
    new Option(
      "--column <role=name>",
      "the column of a role: cluster, node, cpu, jobid, time, metric, value, subgroup or unit",
    ).argParser(pairs),
    new Option("--series <columns>", "further columns that tell series apart, as A,B").argParser(
      parseNames,
    ),
    new Option("--tag <columns>", "columns that say what a run ran with, as A,B").argParser(
      parseNames,
    ),
    new Option("--better <metric=way>", "which way is an improvement: higher or lower").argParser(
      pairs,
    ),
    new Option("--ignore-column <name>", "a column that is not to be read").argParser(list),
    new Option("--unit <metric=unit>", "the unit of a metric").argParser(pairs),
    new Option("--sheet <name>", "the sheet of a workbook that holds the measurements"),
    new Option("--default-cluster <name>", "the cluster of measurements that name none"),
    new Option("--default-node <name>", "the one node of measurements that name none"),
    new Option(
      "--column-per-node <metric>",
      "read a table with a column for each node as this metric",
    ),
    new Option("--time-zone <zone>", "the zone of times that name none (default: UTC)"),
    new Option("--date-order <order>", "how to read 03/04/2020").choices(["dmy", "mdy"]),
    new Option("--decimal-mark <mark>", "how to read 1,234 and 1.234").choices([".", ","]),
    encodingFlag(),
    new Option("--skip-bad-rows", "leave out and count the rows that cannot be read"),
    new Option("--verbose", "say on standard error how each file was read"),
    new Option("--synthetic", "label the data as generated"),
    new Option("--timeout-seconds <n>", "the limit on a download (default: 300)").argParser(number),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup("Reading:"));
  return command;
}

export function encodingFlag(): Option {
  return new Option(
    "--encoding <name>",
    "the encoding of text files (default: UTF-8, UTF-16 or Windows-1252, as found)",
  );
}

/** Picks the options of `readHistory` out of all of a command's flags. */
export function readOptionsFrom(flags: ReadFlags): ReadOptions {
  return {
    changelog: flags.changelog,
    outliers: flags.outliers,
    columns: flags.column,
    ignoreColumns: flags.ignoreColumn,
    series: flags.series,
    tags: flags.tag,
    units: flags.unit,
    better: flags.better,
    defaultCluster: flags.defaultCluster,
    defaultNode: flags.defaultNode,
    columnPerNode: flags.columnPerNode,
    sheet: flags.sheet,
    timeZone: flags.timeZone,
    dateOrder: flags.dateOrder,
    decimalMark: flags.decimalMark,
    encoding: flags.encoding,
    skipBadRows: flags.skipBadRows,
    verbose: flags.verbose,
    synthetic: flags.synthetic,
    timeoutSeconds: flags.timeoutSeconds,
  };
}

export function list(item: string, earlier: readonly string[] | undefined): readonly string[] {
  return [...(earlier ?? []), item];
}

export function pairs(
  pair: string,
  earlier: Record<string, string> | undefined,
): Record<string, string> {
  const equals = pair.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError('It needs a name, "=" and a value.');
  return { ...earlier, [pair.slice(0, equals)]: pair.slice(equals + 1) };
}

function number(text: string): number {
  if (Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}
