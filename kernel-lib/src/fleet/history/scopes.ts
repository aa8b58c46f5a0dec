import { distance } from "fastest-levenshtein";
import { quote, type Place } from "../../core/error";
import { expandHostlist } from "../../core/hostlist";
import { compareNaturally } from "../../core/names";
import { theOption } from "../../core/options";
import { inScope, type Scope, type Series } from "./history";
import type { LogWarnings } from "./log-warnings";
import { folded } from "./look-alikes";
import { NodeIndex } from "./node-index";

export interface Scopes {
  readonly clusters: Scope;
  readonly nodes: Scope;
}

/** What a selection left out of the measurements, which a log may still speak of. */
export interface Unread {
  readonly clusters: readonly string[];
  readonly isDated: boolean;
}

const NAMES_IN_WARNING = 8;

/** Turns the cluster and node cells of a log into names as the measurements spell them. */
export class ScopeResolver {
  private readonly nodesByCluster = new Map<string, NodeIndex>();

  constructor(
    series: readonly Series[],
    /** True if the measurements were given no cluster at all. */
    private readonly isUnnamed: boolean,
    private readonly warnings: LogWarnings,
    private readonly unread: Unread = { clusters: [], isDated: false },
  ) {
    for (const { cluster, node } of series) {
      const index = this.nodesByCluster.get(cluster) ?? new NodeIndex(cluster);
      this.nodesByCluster.set(cluster, index);
      index.add(node);
    }
  }

  resolve(clusterCell: string, nodeCell: string, place: Place): Scopes {
    const clusters = this.resolveClusters(clusterCell.normalize(), place);
    return { clusters, nodes: this.resolveNodes(nodeCell.normalize(), clusters, place) };
  }

  /** The clusters of a scope that have measurements. */
  loaded(clusters: Scope): string[] {
    if (clusters === "all") return [...this.nodesByCluster.keys()];
    return clusters.filter((name) => this.nodesByCluster.has(name));
  }

  /** Whether all measurements of these clusters were read, so that an unknown name is a slip. */
  isWhole(clusters: Scope): boolean {
    return !this.unread.isDated && !this.unread.clusters.some((name) => inScope(clusters, name));
  }

  private resolveClusters(cell: string, place: Place): Scope {
    if (isAll(cell)) return "all";
    if (this.nodesByCluster.has(cell)) return [cell];
    const known = [...this.loaded("all"), ...this.unread.clusters];
    const names = cell.split(/[/,;]/).map((name) => name.trim());
    return names.filter(Boolean).map((name) => {
      if (known.includes(name)) return name;
      const lower = folded(name);
      const same = known.find((other) => folded(other) === lower);
      if (same !== undefined) return same;
      // A site's log covers clusters that are not loaded, so only a near miss is worth a word.
      const near = known.find((other) => isMisspelling(lower, folded(other)));
      if (near !== undefined) {
        this.warnings.add(
          "cluster",
          place,
          `No measurement is of cluster ${quote(name)}. Is it ${quote(near)}?`,
        );
      } else if (this.isUnnamed) {
        this.warnings.add(
          "cluster",
          { file: place.file },
          "The measurements name no cluster, so entries for a named one are not applied. " +
            `Name theirs with ${theOption("defaultCluster")}.`,
        );
      }
      return name;
    });
  }

  private resolveNodes(cell: string, clusters: Scope, place: Place): Scope {
    if (isAll(cell)) return "all";
    const indexes = this.loaded(clusters).flatMap((name) => this.nodesByCluster.get(name) ?? []);
    const isNode = (name: string): boolean => indexes.some((index) => index.has(name));
    const typed = isNode(cell) ? [cell] : listedNames(cell, isNode, place);
    const unknown: string[] = [];
    const nodes = typed.flatMap((name) => {
      const found = indexes.flatMap((index) => index.find(name) ?? []);
      if (found.length === 0) unknown.push(name);
      return found.length > 0 ? found : [name];
    });
    if (indexes.length > 0 && unknown.length > 0 && this.isWhole(clusters)) {
      const listed = unknown.slice(0, NAMES_IN_WARNING).map(quote).join(", ");
      const more = unknown.length - NAMES_IN_WARNING;
      const names = more > 0 ? `${listed} and ${more} more` : listed;
      const where = clusters === "all" ? "" : ` in ${this.loaded(clusters).map(quote).join(", ")}`;
      this.warnings.add("node", place, `No measurement${where} is of node ${names}.`);
    }
    return [...new Set(nodes)].sort(compareNaturally);
  }
}

export function isAll(cell: string): boolean {
  return folded(cell) === "all" || cell === "*";
}

/** One slip, or two letters swapped. Names that differ in a digit are sister clusters. */
function isMisspelling(typed: string, known: string): boolean {
  const letters = (name: string): string => Array.from(name).sort().join("");
  if (typed.length < 4 || typed.replace(/\d/g, "") === known.replace(/\d/g, "")) return false;
  return distance(typed, known) <= (letters(typed) === letters(known) ? 2 : 1);
}

/** The names in `13/14`, `13-16` or `dahu-[13-16]`, expanded at once so that one limit holds. */
function listedNames(cell: string, isNode: (name: string) => boolean, place: Place): string[] {
  const items = cell.split(/[/;]/).map((item) => item.trim());
  const hostlist = items
    .filter((item) => !isNode(item))
    .map((item) => (item.includes("[") ? item : bracketRanges(item, isNode)))
    .join(",");
  return [...items.filter(isNode), ...expandHostlist(hostlist, place)];
}

function bracketRanges(item: string, isNode: (name: string) => boolean): string {
  return item
    .replaceAll("–", "-")
    .replace(/(?<=\d) ?- ?(?=\d)/g, "-")
    .replace(/[^\s,]+/g, (name) => (/^\d+-\d+$/.test(name) && !isNode(name) ? `[${name}]` : name));
}
