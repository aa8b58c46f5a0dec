import { tryHostlist } from "../../../core/hostlist";
import { nodeTerms } from "../../../core/node-list";

type Matcher = (node: string) => boolean;

/**
 * Matches nodes against a node list as it is being typed. A term that names no node matches those
 * that contain it, and an empty list matches every node.
 */
export function nodeMatcher(filter: string, cluster: string, nodes: ReadonlySet<string>): Matcher {
  const matchers = nodeTerms(filter, (name) => nodes.has(name)).map(({ text, kind }): Matcher => {
    if (kind === "name") return (node) => node === text;
    if (kind === "range") {
      const [first, last] = text.split("-").map(Number);
      return (node) => lastNumberIn(node) >= first && lastNumberIn(node) <= last;
    }
    const names = new Set(tryHostlist(text));
    const isNamed: Matcher = (node) => names.has(node) || names.has(`${cluster}-${node}`);
    if ([...nodes].some(isNamed)) return isNamed;
    return (node) => node.toLowerCase().includes(text.toLowerCase());
  });
  return (node) => matchers.length === 0 || matchers.some((matches) => matches(node));
}

function lastNumberIn(node: string): number {
  return Number(node.match(/\d+/g)?.at(-1));
}
