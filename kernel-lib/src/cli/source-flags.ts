import { Option, type Command } from "commander";
import { FleetlensError } from "../core/error";
import type { HistorySource } from "../io/fleet/read-history";
import { parseNumber } from "./flag-values";
import { pairs } from "./read-flags";

export interface SourceFlags {
  readonly sql?: string;
  readonly prometheus?: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly step?: number;
  readonly since?: string;
  readonly until?: string;
}

/** Adds the ways to name measurements: files or a query, and a period. */
export function addSourceFlags(command: Command): Command {
  command.argument("[file...]", "measurements: files, folders, URLs, or - for standard input");
  const flags = [
    new Option("--sql <query>", "read the rows of a SELECT, through DuckDB"),
    new Option("--prometheus <url>", "read range queries from this server"),
    new Option("--query <metric=promql>", "the range query of a metric").argParser(pairs),
    new Option("--step <seconds>", "of range queries (default: 3600)").argParser(parseNumber),
    new Option("--since <time>", "read only measurements from this time on"),
    new Option("--until <time>", "read only measurements before this time"),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup("Sources:"));
  return command;
}

export function sourceFrom(files: readonly string[], flags: SourceFlags): HistorySource {
  const { sql, prometheus, query: queries, step } = flags;
  if ([files.at(0), sql, prometheus].filter((given) => given !== undefined).length !== 1) {
    throw new FleetlensError("Give the measurements in one way: files, --sql or --prometheus.");
  }
  if (prometheus !== undefined && queries) return { prometheus, queries, step };
  if ((prometheus ?? queries ?? step) !== undefined) {
    throw new FleetlensError("A range query needs both --prometheus URL and --query NAME=PROMQL.");
  }
  return sql === undefined ? files : { sql };
}
