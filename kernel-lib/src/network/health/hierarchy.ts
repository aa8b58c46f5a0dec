import { range } from "d3-array";
import { compareNaturally } from "../../core/names";
import { tiersOf } from "../layout/tiers";
import { linksOf } from "../topology/find";
import type { Topology, TopologyNode } from "../topology/topology";

/** Which way is up in a fabric, and who is below what. */
export class Hierarchy {
  /** 0 for whatever is no switch, 1 for a leaf, and so on upwards. */
  readonly levels: Uint32Array;
  readonly switches: readonly number[];
  /** Each by its facing link. */
  readonly cables: readonly number[];
  private readonly below = new Map<number, readonly string[]>();

  constructor(readonly topology: Topology) {
    const { nodes } = topology;
    this.switches = [...nodes.keys()].filter((node) => nodes[node].kind === "switch");
    this.levels = tiersOf(topology).levels.map((level, node) =>
      nodes[node].kind === "switch" ? level : 0,
    );
    this.lowerEmptyLeaves();
    this.cables = range(topology.links.length).filter((link) => this.facing(link) === link);
  }

  /** The link of a cable on which a finding's first end sends: a host's switch, or the lower one. */
  facing(link: number): number {
    const { from, to, reverse } = this.topology.links;
    const [near, far] = [this.levels[from[link]], this.levels[to[link]]];
    if (near === far) return Math.min(link, reverse[link]);
    return far === 0 || (near > 0 && near < far) ? link : reverse[link];
  }

  /** A switch's links to switches that are not below it. */
  uplinksOf(node: number): number[] {
    const { to } = this.topology.links;
    return linksOf(this.topology, node).filter(
      (link) => this.levels[to[link]] >= this.levels[node],
    );
  }

  /** The hosts at or under a node, in natural order. */
  hostsUnder(node: number): readonly string[] {
    const { topology, levels } = this;
    const own = topology.nodes[node];
    if (own.kind !== "switch") return own.kind === "host" ? [hostOf(own)] : [];
    const hosts =
      this.below.get(node) ??
      inOrder(
        linksOf(topology, node)
          .map((link) => topology.links.to[link])
          .filter((next) => levels[next] < levels[node])
          .flatMap((next) => this.hostsUnder(next)),
      );
    this.below.set(node, hosts);
    return hosts;
  }

  /** The hosts that reach the rest of the fabric through a cable between two nodes. */
  hostsBetween(a: number, b: number): readonly string[] {
    const { levels } = this;
    if (levels[a] !== levels[b]) return this.hostsUnder(levels[a] < levels[b] ? a : b);
    return inOrder([...this.hostsUnder(a), ...this.hostsUnder(b)]);
  }

  hostsBehind(link: number): readonly string[] {
    const { from, to } = this.topology.links;
    return this.hostsBetween(from[link], to[link]);
  }

  /** By its distance from the hosts, a leaf whose own are all off would be above the spines. */
  private lowerEmptyLeaves(): void {
    const { levels, switches, topology } = this;
    const spinesOf = (node: number): string => {
      const neighbours = linksOf(topology, node).map((link) => topology.links.to[link]);
      return [...new Set(neighbours.filter((next) => levels[next] > 0))].sort().join();
    };
    const ofLeaves = new Set(switches.filter((node) => levels[node] === 1).map(spinesOf));
    for (const node of switches) {
      if (levels[node] === 3 && ofLeaves.has(spinesOf(node))) levels[node] = 1;
    }
  }
}

const hierarchies = new WeakMap<Topology, Hierarchy>();

/** Worked out once for a topology, however many examinations ask. */
export function hierarchyOf(topology: Topology): Hierarchy {
  const hierarchy = hierarchies.get(topology) ?? new Hierarchy(topology);
  hierarchies.set(topology, hierarchy);
  return hierarchy;
}

/** The hosts that reach the rest of the fabric through a link's cable, in natural order. */
export function hostsBehind(topology: Topology, link: number): readonly string[] {
  return hierarchyOf(topology).hostsBehind(link);
}

/** An adapter that names no host stands for one. */
export const hostOf = ({ host, name }: TopologyNode): string => host ?? name;

export const isAggregation = ({ kind, name }: TopologyNode): boolean =>
  kind === "other" && /\baggregation\b/.test(name);

export const inOrder = (names: Iterable<string>): string[] =>
  [...new Set(names)].sort(compareNaturally);
