import { FleetlensError } from "../../../core/error";
import { expandHostlist } from "../../../core/hostlist";

type Matcher = (node: string) => boolean;

// Commas and spaces part the terms, except inside brackets.
const TERM = /(?:\[[^\][]*\]|[^\s,/])+/g;
const RANGE = /^(\d+)-(\d+)$/;

/**
 * Matches nodes against what the user typed: names, ranges (`13-16`), hostlists (`dahu-[13-16]`)
 * or, failing those, parts of names. An empty filter matches every node.
 */
export function nodeMatcher(filter: string, cluster: string, nodes: ReadonlySet<string>): Matcher {
  const terms = filter.match(TERM) ?? [];
  if (terms.length === 0) return () => true;
  const matchers = terms.map((term): Matcher => {
    if (nodes.has(term)) return (node) => node === term;
    const range = RANGE.exec(term);
    if (range) return (node) => numberOf(node) >= +range[1] && numberOf(node) <= +range[2];
    const names = namesIn(term);
    const isNamed: Matcher = (node) => names.has(node) || names.has(`${cluster}-${node}`);
    if ([...nodes].some(isNamed)) return isNamed;
    return (node) => node.toLowerCase().includes(term.toLowerCase());
  });
  return (node) => matchers.some((matches) => matches(node));
}

function numberOf(node: string): number {
  return Number(node.match(/\d+/g)?.at(-1));
}

function namesIn(term: string): Set<string> {
  try {
    return new Set(expandHostlist(term));
  } catch (error) {
    // A hostlist is malformed for as long as it is being typed.
    if (error instanceof FleetlensError) return new Set();
    throw error;
  }
}
