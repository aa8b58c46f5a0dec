import type { History } from "../fleet/history/history";
import { readOptionsFrom, type ReadFlags } from "./read-flags";
import { sourceFrom, type SourceFlags } from "./source-flags";
import { printable } from "./text";

/** The histories that the flags name. Their warnings are told as each is read. */
export async function* historiesOf(
  files: readonly string[],
  flags: ReadFlags & SourceFlags & { readonly cluster?: string },
  metrics: readonly string[] | undefined,
): AsyncIterable<History> {
  const { readInParts } = await import("../io/fleet/read-clusters.js");
  const { cluster, since, until } = flags;
  const options = { ...readOptionsFrom(flags), cluster, metrics, since, until };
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
