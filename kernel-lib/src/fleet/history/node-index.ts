import { FleetlensError, quote, type Place } from "../../core/error";
import { joinKey, unknownName } from "../../core/names";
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

/** The series of the nodes that some node lists name. Each node must have measurements. */
export function findSeries(series: readonly Series[], lists: readonly string[]): Series[] {
  const known = new Set(series.map(({ node }) => node));
  const names = lists.flatMap((list) => {
    const listed = known.has(list)
      ? [list]
      : parseNodeList(list.normalize(), (name) => known.has(name));
    return listed.length > 0 ? listed : [list];
  });
  const exact = new Set(names.filter((name) => known.has(name)));
  const spelled = new Set<string>();
  let indexes: Map<string, NodeIndex> | undefined;
  for (const name of names.filter((one) => !known.has(one))) {
    // By cluster, as `dahu-13` is no other cluster's node 13.
    const found = [...(indexes ??= indexNodes(series))].flatMap(([cluster, index]) => {
      const node = index.find(name);
      return node === undefined ? [] : joinKey([cluster, node]);
    });
    if (found.length === 0) throw unknownName("node", name, [...known]);
    for (const key of found) spelled.add(key);
  }
  return series.filter(
    ({ cluster, node }) =>
      exact.has(node) || (spelled.size > 0 && spelled.has(joinKey([cluster, node]))),
  );
}

/** The series of one node. */
export function seriesOfNode(all: readonly Series[], node: string | number): Series[] {
  const series = findSeries(all, [String(node)]);
  const name = quote(String(node));
  if (series.some(({ cluster }) => cluster !== series[0].cluster)) {
    throw new FleetlensError(`Several clusters have a node ${name}. Give detect a cluster.`);
  }
  if (series.every((one) => one.node === series[0].node)) return series;
  throw new FleetlensError(`${name} names several nodes, and this view shows one. Name only one.`);
}

/** Without case, domain or zero padding, nor the `.0` that pandas adds to whole numbers. */
function plainly(name: string): string {
  return folded(name)
    .replace(/\.[a-z].*$/, "")
    .replace(/(?<!\d)0+(?=\d)/g, "");
}
