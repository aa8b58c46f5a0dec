import { Option, type Command } from "commander";
import { namesGiven } from "../core/options";
import type { History, Subjects } from "../fleet/history/history";
import type { ReadOptions } from "../io/fleet/read-history";
import { parseNames } from "./flag-values";
import { readOptionsFrom, type ReadFlags } from "./read-flags";
import { sourceFrom, type SourceFlags } from "./source-flags";
import { printable, warn } from "./text";

type HistoryFlags = ReadFlags & SourceFlags & Subjects;

/** `--cluster` takes one name, which may have a comma in it. */
export function clustersFlag(): Option {
  return new Option("--clusters <names>", "only these clusters, as A,B")
    .argParser(parseNames)
    .conflicts("cluster");
}

/** Adds the flags that choose metrics and clusters, for a command that takes all by default. */
export function addSubjectFlags(command: Command): Command {
  return command
    .option("--metric, --metrics <names>", "only these metrics, as A,B", parseNames)
    .option("--cluster <name>", "only this cluster")
    .addOption(clustersFlag());
}

/** The histories that the flags name. Their warnings are told as each is read. */
export async function* historiesOf(
  files: readonly string[],
  flags: HistoryFlags,
): AsyncIterable<History> {
  const { readInParts } = await import("../io/fleet/read-clusters.js");

  const tell = teller();
  for await (const history of readInParts(sourceFrom(files, flags), optionsFrom(flags))) {
    for (const warning of history.warnings) tell("warning", warning);
    yield history;
  }
}

/** Whether `historiesOf` may yet find a fault after it has given a history. */
export async function comesInParts(
  files: readonly string[],
  flags: HistoryFlags,
): Promise<boolean> {
  const { isReadInParts } = await import("../io/fleet/read-clusters.js");
  return files.length > 0 && isReadInParts(sourceFrom(files, flags), optionsFrom(flags));
}

/** The same as one history, with one more `tag` than the flags name. */
export async function historyOf(
  files: readonly string[],
  flags: HistoryFlags,
  { tag, untimed }: { readonly tag?: string; readonly untimed: boolean },
): Promise<History> {
  const { readHistory } = await import("../io/fleet/read-history.js");
  const tags = tag === undefined ? flags.tag : [...(flags.tag ?? []), tag];
  const history = await readHistory(sourceFrom(files, flags), {
    ...optionsFrom(flags),
    tags,
    untimed,
  });
  history.warnings.forEach(warn);
  return history;
}

function optionsFrom(flags: HistoryFlags): ReadOptions {
  const { metrics, since, until } = flags;
  return {
    ...readOptionsFrom(flags),
    clusters: namesGiven(flags, "cluster"),
    metrics,
    since,
    until,
  };
}

/** Says each thing once, however many clusters it is true of. */
export function teller(): (kind: "warning" | "note", message: string) => void {
  const told = new Set<string>();
  return (kind, message) => {
    if (!told.has(message)) console.error(`${kind}: ${printable(message)}`);
    told.add(message);
  };
}
