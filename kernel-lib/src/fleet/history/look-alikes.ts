import { quote } from "../../core/error";
import type { Series } from "./history";

/** A name without what a reader overlooks: case, letter width, a last `.` or `.0`. */
export function folded(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/\.0?$/, "");
}

/** Names are kept as typed, so a slip in one splits its series in two. This warns of the first. */
export function lookAlikeWarnings(series: readonly Series[]): string[] {
  const seen = new Map<string, string>();
  for (const { cluster, node, cpu } of series) {
    const names = [cluster, node, cpu];
    const key = names.map(folded).join("\n");
    const label = quote(names.join(":"));
    const other = seen.get(key);
    if (other !== undefined) {
      return [`${other} and ${label} are read as two series. If they are one, spell them alike.`];
    }
    seen.set(key, label);
  }
  return [];
}
