import { distance } from "fastest-levenshtein";
import { quote, type Place } from "../../core/error";
import { compareNaturally, listNames } from "../../core/names";
import { isAll, parseNameList } from "../../core/node-list";
import { theOption } from "../../core/options";
import { inScope, type Scope, type Series } from "./history";
import type { LogWarnings } from "./log-warnings";
import { folded } from "./look-alikes";
import { indexNodes, lookUp, type NodeIndex } from "./node-index";

export interface Scopes {
  readonly clusters: Scope;
  readonly nodes: Scope;
}

/** What a selection left out of the measurements, which a log may still speak of. */
export interface Unread {
  readonly clusters: readonly string[];
  readonly isDated: boolean;
}

/** Turns the cluster and node cells of a log into names as the measurements spell them. */
export class ScopeResolver {
  private readonly nodesByCluster: ReadonlyMap<string, NodeIndex>;

  constructor(
    series: readonly Series[],
    /** True if the measurements were given no cluster at all. */
    private readonly isUnnamed: boolean,
    private readonly warnings: LogWarnings,
    private readonly unread: Unread = { clusters: [], isDated: false },
  ) {
    this.nodesByCluster = indexNodes(series);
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
    const known = [...this.loaded("all"), ...this.unread.clusters];
    const names = parseNameList(cell, (name) => known.includes(name));
    return names.map((name) => {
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
    const { nodes, unknown } = lookUp(indexes, cell, place);
    if (indexes.length > 0 && unknown.length > 0 && this.isWhole(clusters)) {
      const names = listNames(unknown);
      const where = clusters === "all" ? "" : ` in ${this.loaded(clusters).map(quote).join(", ")}`;
      this.warnings.add("node", place, `No measurement${where} is of node ${names}.`);
    }
    return [...new Set(nodes)].sort(compareNaturally);
  }
}

/** One slip, or two letters swapped. Names that differ in a digit are sister clusters. */
function isMisspelling(typed: string, known: string): boolean {
  const letters = (name: string): string => Array.from(name).sort().join("");
  if (typed.length < 4 || typed.replace(/\d/g, "") === known.replace(/\d/g, "")) return false;
  return distance(typed, known) <= (letters(typed) === letters(known) ? 2 : 1);
}
