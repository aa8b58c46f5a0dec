import { group } from "d3-array";
import { endAt, type CableEnds } from "../topology/cable-ends";
import { linkAt } from "../topology/find";
import type { LinkRate } from "../topology/rate";
import type { Topology, TopologyNode } from "../topology/topology";
import { counterpartsOf, hasRealPorts, isSameHost } from "./counterparts";
import { hierarchyOf, hostOf } from "./hierarchy";

/** One end of a cable, in words that mean the same in both topologies. */
interface Plug {
  readonly node: string;
  /** Empty where the topologies cannot be compared port by port. */
  readonly port: string;
}

type KeyOf = (near: Plug, far: Plug) => string | undefined;

/** What became of each cable of an earlier topology. A cable goes by its facing link. */
export class Comparison {
  /** From each earlier link to the link that it is now. */
  readonly kept: Map<number, number> = new Map();
  readonly moved: Map<number, number> = new Map();
  /** Earlier links that have no successor. */
  readonly lost: Set<number> = new Set();
  /** Present links that have no forerunner. */
  readonly added: Set<number> = new Set();
  readonly comparesPorts: boolean;
  /** For each earlier node, the present one or −1. */
  readonly counterparts: Int32Array;
  /** A plan or a Slurm file knows hosts, but not their adapters. */
  private readonly comparesAdapters: boolean;
  private readonly hadPorts: boolean;
  private readonly hostsNow: ReadonlySet<string>;
  private portOwners?: Map<string | undefined, number>;

  constructor(
    readonly before: Topology,
    readonly now: Topology,
  ) {
    this.counterparts = counterpartsOf(before, now);
    this.hadPorts = hasRealPorts(before);
    this.comparesPorts = this.hadPorts && hasRealPorts(now);
    this.comparesAdapters = [before, now].every(
      ({ survey, nodes }) => survey ?? nodes.some(({ device }) => device !== undefined),
    );
    this.hostsNow = new Set(now.nodes.filter(({ kind }) => kind === "host").map(hostOf));

    this.keepUntouched();
    this.pairBy(this.kept, (near, far) => `${near.node}\n${near.port}\n${far.node}\n${far.port}`);
    // A cable is known by its lower end, which for a host's cable is the adapter.
    this.pairBy(this.moved, (near) =>
      this.comparesPorts ? `${near.node}\n${near.port}` : near.node,
    );
    this.pairBy(this.moved, (near, far) => `${near.node}\n${far.node}`);
    this.pairBy(this.moved, (_, far) => (far.port ? `${far.node}\n${far.port}` : undefined));
  }

  /** Whether an earlier node is no longer there, nor is any in its stead. */
  isGone(old: number): boolean {
    return this.counterparts[old] < 0;
  }

  hasHost(name: string): boolean {
    return this.hostsNow.has(name);
  }

  /** The ends of an earlier link. Those that are still there go by their present names. */
  endsOf(link: number): CableEnds {
    const { from, reverse, port, portNames } = this.before.links;
    const sender = (one: number): CableEnds[number] => {
      const name = this.hadPorts ? portNames[port[one]] : null;
      const node = this.counterparts[from[one]];
      return node < 0 ? endAt(this.before, from[one], name) : endAt(this.now, node, name);
    };
    return [sender(link), sender(reverse[link])];
  }

  /** By present link, for the cables that are where they were. */
  earlierRates(): (LinkRate | undefined)[] {
    const rates = new Array<LinkRate | undefined>(this.now.links.length);
    this.kept.forEach((link, old) => (rates[link] = this.before.links.rates?.[old]));
    return rates;
  }

  /** Nearly every cable is such, and these are found without making a key for each. */
  private keepUntouched(): void {
    const { before, now, counterparts } = this;
    const { from, port, portNames, reverse } = before.links;
    const hierarchy = hierarchyOf(now);
    const present = (old: number): number | undefined => {
      const node = counterparts[from[old]];
      return node < 0 || !this.comparesPorts ? undefined : linkAt(now, node, portNames[port[old]]);
    };
    const isKept = new Uint8Array(now.links.length);
    for (const old of hierarchyOf(before).cables) {
      const link = present(old);
      if (link !== undefined && now.links.reverse[link] === present(reverse[old])) {
        this.kept.set(old, hierarchy.facing(link));
        isKept[hierarchy.facing(link)] = 1;
      } else this.lost.add(old);
    }
    for (const link of hierarchy.cables) if (!isKept[link]) this.added.add(link);
  }

  /** `keyOf` gets the lower end of an earlier cable first, and a present one either way round. */
  private pairBy(pairs: Map<number, number>, keyOf: KeyOf): void {
    const { before, now } = this;
    const candidates = group(
      [...this.added].flatMap((link) => [link, now.links.reverse[link]]),
      (link) => keyOf(this.plugOf(now, link), this.plugOf(now, now.links.reverse[link])),
    );
    const { levels } = hierarchyOf(before);
    const { from, to, reverse } = before.links;
    for (const old of this.lost) {
      const upward = levels[from[old]] <= levels[to[old]] ? old : reverse[old];
      const key = keyOf(this.plugOf(before, upward), this.plugOf(before, reverse[upward]));
      if (key === undefined) continue;
      const link = candidates.get(key)?.find((one) => this.added.has(hierarchyOf(now).facing(one)));
      if (link !== undefined) this.pair(pairs, old, link);
    }
  }

  private pair(pairs: Map<number, number>, old: number, link: number): void {
    const facing = hierarchyOf(this.now).facing(link);
    pairs.set(old, facing);
    this.lost.delete(old);
    this.added.delete(facing);
  }

  private plugOf(topology: Topology, link: number): Plug {
    const { from, port: codes, portNames } = topology.links;
    const [own, port] = [topology.nodes[from[link]], portNames[codes[link]]];
    if (own.kind === "host" && !this.comparesAdapters)
      return { node: `host ${hostOf(own)}`, port: "" };
    const node =
      topology === this.now
        ? from[link]
        : (this.ownerOf(own, port) ?? this.counterparts[from[link]]);
    return { node: node < 0 ? `gone ${own.id}` : `${node}`, port: this.comparesPorts ? port : "" };
  }

  /** An adapter with two ports is one node in some listings and two in others. */
  private ownerOf(old: TopologyNode, port: string): number | undefined {
    const guid = old.ports?.find((one) => one.port === port)?.guid;
    if (guid === undefined) return undefined;
    this.portOwners ??= new Map(
      this.now.nodes.flatMap(({ ports = [] }, node) =>
        ports.map((one) => [one.guid, node] as const),
      ),
    );
    const owner = this.portOwners.get(guid);
    return owner !== undefined && isSameHost(old, this.now.nodes[owner]) ? owner : undefined;
  }
}
