import { group } from "d3-array";
import { FleetlensError, quote } from "../../core/error";
import { countOf, formatCount } from "../../core/format";
import { theOption } from "../../core/options";
import { endAt, type CableEnds } from "../topology/cable-ends";
import { linkAt } from "../topology/find";
import type { LinkRate } from "../topology/rate";
import type { Topology, TopologyNode } from "../topology/topology";
import { counterpartsOf, hasRealPorts, idsOf, isSameHost } from "./counterparts";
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
  readonly lost: Set<number>;
  /** Present links that have no forerunner. */
  readonly added: Set<number>;
  readonly comparesPorts: boolean;
  private readonly counterparts: Int32Array;
  /** A plan or a Slurm file knows hosts, but not their adapters. */
  private readonly comparesAdapters: boolean;
  private readonly hostsNow: ReadonlySet<string>;
  private portOwners?: Map<string | undefined, number>;

  constructor(
    readonly before: Topology,
    readonly now: Topology,
  ) {
    this.counterparts = counterpartsOf(before, now);
    this.comparesPorts = hasRealPorts(before) && hasRealPorts(now);
    this.comparesAdapters = [before, now].every(
      ({ survey, nodes }) => survey ?? nodes.some(({ device }) => device !== undefined),
    );
    this.hostsNow = new Set(now.nodes.filter(({ kind }) => kind === "host").map(hostOf));
    this.lost = new Set(hierarchyOf(before).cables);
    this.added = new Set(hierarchyOf(now).cables);

    this.pairUntouched();
    this.pairBy(this.kept, (near, far) => `${near.node}\n${near.port}\n${far.node}\n${far.port}`);
    this.checkSameFabric();
    this.checkOrder();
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
    const isNamed = hasRealPorts(this.before);
    const sender = (one: number): CableEnds[number] => {
      const name = isNamed ? portNames[port[one]] : null;
      const node = this.counterparts[from[one]];
      return node < 0 ? endAt(this.before, from[one], name) : endAt(this.now, node, name);
    };
    return [sender(link), sender(reverse[link])];
  }

  /** By present link, for the cables that are where they were. */
  earlierRates(): Map<number, LinkRate> {
    const rates = new Map<number, LinkRate>();
    for (const [old, link] of this.kept) {
      const rate = this.before.links.rates?.[old];
      if (rate) rates.set(link, rate);
    }
    return rates;
  }

  /** Nearly every cable is such, and these are found without making a key for each. */
  private pairUntouched(): void {
    if (!this.comparesPorts) return;
    const { before, now, counterparts } = this;
    const present = (old: number): number | undefined => {
      const { from, port, portNames } = before.links;
      const node = counterparts[from[old]];
      return node < 0 ? undefined : linkAt(now, node, portNames[port[old]]);
    };
    for (const old of this.lost) {
      const link = present(old);
      if (link === undefined || now.links.reverse[link] !== present(before.links.reverse[old]))
        continue;
      this.pair(this.kept, old, link);
    }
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

  /**
   * Sites reuse names such as leaf1, so GUIDs decide where both files have them. Simulators reuse
   * GUIDs too, so the names or the cables must also agree.
   */
  private checkSameFabric(): void {
    const { before, now } = this;
    const [old, present] = [before, now].map(({ nodes }) =>
      nodes.filter(({ id }) => id.startsWith("0x")),
    );
    const guids = new Set(present.flatMap(idsOf));
    const sharedGuids = old.filter((node) => idsOf(node).some((id) => guids.has(id))).length;
    const namesakes = before.nodes.filter(
      (node, at) => !this.isGone(at) && hostOf(node) === hostOf(now.nodes[this.counterparts[at]]),
    );
    const [switches, switchesNow] = [before, now].map((one) => hierarchyOf(one).switches);
    const isMost = (count: number, ...totals: number[]): boolean =>
      2 * count >= Math.min(...totals);
    const isSame =
      isMost(sharedGuids, old.length, present.length) &&
      isMost(
        switches.filter((node) => !this.isGone(node)).length,
        switches.length,
        switchesNow.length,
      ) &&
      (isMost(2 * this.kept.size, before.links.length, now.links.length) ||
        isMost(namesakes.length, before.nodes.length, now.nodes.length));
    if (isSame) return;
    const shared =
      old.length > 0 && present.length > 0 && !isMost(sharedGuids, old.length, present.length)
        ? `${formatCount(sharedGuids)} of its ${countOf(old.length, "GUID")}`
        : `${formatCount(this.kept.size)} of its ${countOf(before.links.length / 2, "cable")}`;
    throw new FleetlensError(
      `This seems to be another fabric than ${quote(now.name)}, which has ${shared}. ` +
        `Give an earlier file of the same fabric as ${theOption("before")}.`,
      { file: before.name },
    );
  }

  private checkOrder(): void {
    const [then, time] = [this.before, this.now].map(({ survey }) => survey?.time);
    if (then === undefined || time === undefined || then <= time) return;
    throw new FleetlensError(
      `This scan of ${then} is newer than ${quote(this.now.name)}, of ${time}. ` +
        `Give the older of the two as ${theOption("before")}.`,
      { file: this.before.name },
    );
  }
}
