import { quote } from "../../core/error";
import { formatCount } from "../../core/format";
import type { Reading, Sample } from "./source";

const EXAMPLES = 5;
const CAUSES = 5;

/** `"a", "b" and 12 more` */
export function someOf(names: Iterable<string>): string {
  const distinct = [...new Set(names)];
  const rest = distinct.length - EXAMPLES;
  const shown = distinct.slice(0, EXAMPLES).map(quote).join(", ");
  return rest > 0 ? `${shown} and ${formatCount(rest)} more` : shown;
}

export function unmatchedNotes(unmatched: readonly Reading[]): string[] {
  if (unmatched.length === 0) return [];
  const names = unmatched.map(({ node, device }) => (device ? `${node} ${device}` : node));
  const verb = unmatched.length === 1 ? "matches" : "match";
  return [`${formatCount(unmatched.length)} series ${verb} no node: ${someOf(names)}.`];
}

/** One sentence for each cause, so that a thousand dead targets do not make a thousand. */
export function staleNotes(down: NonNullable<Sample["down"]>): string[] {
  const byCause = new Map<string, string[]>();
  for (const { node, cause } of down) {
    const shown = byCause.has(cause) || byCause.size < CAUSES ? cause : "Other causes.";
    const nodes = byCause.get(shown) ?? [];
    nodes.push(node);
    byCause.set(shown, nodes);
  }
  return [...byCause].map(([cause, nodes]) => `Stale: ${someOf(nodes)}. ${cause}`);
}
