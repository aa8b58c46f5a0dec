import type { Place } from "../../core/error";
import { unknownName } from "../../core/names";
import { parseNodeList } from "../../core/node-list";
import type { Series } from "./history";
import { folded } from "./look-alikes";

/** The nodes of one cluster, found by any spelling that fits just one of them. */
export class NodeIndex {
  private readonly nodes = new Set<string>();
  /** Null where several nodes share a spelling. */
  private readonly bySpelling = new Map<string, string | null>();

  constructor(private readonly cluster: string) {}

  add(node: string): void {
    if (this.nodes.has(node)) return;
    this.nodes.add(node);
    const plain = plainly(node);
    const number = /(?<!\d)\d+$/.exec(plain)?.[0];
    for (const spelling of new Set([plain, number ?? plain])) {
      this.bySpelling.set(spelling, this.bySpelling.has(spelling) ? null : node);
    }
  }

  has(node: string): boolean {
    return this.nodes.has(node);
  }

  /** In cluster dahu, `13`, `013`, `dahu-13` and `dahu-13.example.org` all find one another. */
  find(name: string): string | undefined {
    if (this.nodes.has(name)) return name;
    const plain = plainly(name);
    const prefix = this.cluster.toLowerCase();
    const rest = plain.startsWith(prefix) ? plain.slice(prefix.length) : "";
    const number = /^[-_]?(\d+)$/.exec(rest)?.[1];
    const found = this.bySpelling.get(plain);
    if (found !== undefined || number === undefined) return found ?? undefined;
    const numbered = this.bySpelling.get(number);
    return numbered && plainly(numbered) === number ? numbered : undefined;
  }
}

/** An index for each cluster. */
export function indexNodes(series: readonly Series[]): Map<string, NodeIndex> {
  const indexes = new Map<string, NodeIndex>();
  for (const { cluster, node } of series) {
    const index = indexes.get(cluster) ?? new NodeIndex(cluster);
    indexes.set(cluster, index);
    index.add(node);
  }
  return indexes;
}

/** The `nodes` of a node list as the measurements spell them, and as typed where they are `unknown`. */
export function lookUp(
  indexes: readonly NodeIndex[],
  list: string,
  place?: Place,
): { nodes: string[]; unknown: string[] } {
  const isKnown = (name: string): boolean => indexes.some((index) => index.has(name));
  const unknown: string[] = [];
  const nodes = parseNodeList(list, isKnown, place).flatMap((name) => {
    const found = indexes.flatMap((index) => index.find(name) ?? []);
    if (found.length === 0) unknown.push(name);
    return found.length > 0 ? found : [name];
  });
  return { nodes, unknown };
}

/** The nodes that some node lists name. Each of them must have measurements. */
export function findNodes(series: readonly Series[], lists: readonly string[]): string[] {
  const known = new Set(series.map(({ node }) => node));
  let indexes: NodeIndex[] | undefined;
  const found = lists.flatMap((list) => {
    if (known.has(list)) return list;
    const { nodes, unknown } = lookUp(
      (indexes ??= [...indexNodes(series).values()]),
      list.normalize(),
    );
    if (nodes.length > 0 && unknown.length === 0) return nodes;
    throw unknownName("node", unknown.at(0) ?? list, [...known]);
  });
  return [...new Set(found)];
}

/** Without case, domain or zero padding, nor the `.0` that pandas adds to whole numbers. */
function plainly(name: string): string {
  return folded(name)
    .replace(/\.[a-z].*$/, "")
    .replace(/(?<!\d)0+(?=\d)/g, "");
}
