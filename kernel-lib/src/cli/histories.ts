import type { History } from "../fleet/history/history";
import { readOptionsFrom, type ReadFlags } from "./read-flags";
import { sourceFrom, type SourceFlags } from "./source-flags";
import { printable } from "./text";

/** One history, or one for each cluster of an archive that may not fit in memory. */
export async function historiesOf(
  files: readonly string[],
  flags: ReadFlags & SourceFlags & { readonly cluster?: string },
  metrics: readonly string[] | undefined,
): Promise<AsyncIterable<History> | History[]> {
  const { readHistory } = await import("../io/fleet/read-history.js");
  const { isArchive, readClusters } = await import("../io/fleet/read-clusters.js");
  const source = sourceFrom(files, flags);
  const { cluster, since, until } = flags;
  const options = { ...readOptionsFrom(flags), cluster, metrics, since, until };
  return (await isArchive(source, options))
    ? readClusters(source, options)
    : [await readHistory(source, options)];
}

/** Says each thing once, however many clusters it is true of. */
export function teller(): (kind: "warning" | "note", message: string) => void {
  const told = new Set<string>();
  return (kind, message) => {
    if (!told.has(message)) console.error(`${kind}: ${printable(message)}`);
    told.add(message);
  };
}
