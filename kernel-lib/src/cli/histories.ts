import { Option } from "commander";
import { namesGiven } from "../core/options";
import type { History, Subjects } from "../fleet/history/history";
import { parseNames } from "./flag-values";
import { readOptionsFrom, type ReadFlags } from "./read-flags";
import { sourceFrom, type SourceFlags } from "./source-flags";
import { printable } from "./text";

/** `--cluster` takes one name, which may have a comma in it. */
export function clustersFlag(): Option {
  return new Option("--clusters <names>", "only these clusters, as A,B")
    .argParser(parseNames)
    .conflicts("cluster");
}

/** The histories that the flags name. Their warnings are told as each is read. */
export async function* historiesOf(
  files: readonly string[],
  flags: ReadFlags & SourceFlags & Subjects,
): AsyncIterable<History> {
  const { readInParts } = await import("../io/fleet/read-clusters.js");
  const { metrics, since, until } = flags;
  const clusters = namesGiven(flags, "cluster");
  const options = { ...readOptionsFrom(flags), clusters, metrics, since, until };
  const tell = teller();
  for await (const history of readInParts(sourceFrom(files, flags), options)) {
    for (const warning of history.warnings) tell("warning", warning);
    yield history;
  }
}

/** Says each thing once, however many clusters it is true of. */
export function teller(): (kind: "warning" | "note", message: string) => void {
  const told = new Set<string>();
  return (kind, message) => {
    if (!told.has(message)) console.error(`${kind}: ${printable(message)}`);
    told.add(message);
  };
}
