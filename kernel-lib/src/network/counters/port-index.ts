import { group, least } from "d3-array";
import { endAt, type CableEnd } from "../topology/cable-ends";
import { linksOf, nodeFinder, type NodeFinder } from "../topology/find";
import type { Topology } from "../topology/topology";
import { placer } from "./placement";
import type { PortAddress, PortCounters, PortTotals } from "./port-counters";

/** A port that is not known to be the end of one of the topology's cables. */
interface LoosePort {
  readonly node: number;
  readonly end: CableEnd;
  /** In a topology that has no InfiniBand ports, a host's only cable stands for all of them. */
  readonly link?: number;
}

/** The nodes whose silence in a run of ibqueryerrors means that they have no errors. */
export interface Scope {
  readonly nodes: ReadonlySet<number>;
  /** Whether it asked just as many nodes as these, about as many, or some that cannot be told. */
  readonly fit: "exact" | "near" | "listed";
}

/** A few hosts are always off, so a run may ask this share of nodes fewer, or more. */
const NODES_AMISS = 0.1;

/** `Lid 12`, as perfquery writes it, for each LID of the topology, with its node's id. */
export function lidNames({ nodes }: Topology): Map<string, string> {
  return new Map(nodes.flatMap(({ id, lids = [] }) => lids.map((lid) => [`Lid ${lid}`, id])));
}

/**
 * Numbers the ports that readings name, however they name them. A cabled port has the number of the
 * link on which it sends, and the others follow.
 */
export class PortIndex {
  private readonly loose: LoosePort[] = [];
  private readonly looseNumbers = new Map<string, number>();
  private readonly known = new Map<string, number | undefined>();
  private readonly place: ReturnType<typeof placer>;
  private find?: NodeFinder;
  private lids?: Map<string, string>;

  constructor(readonly topology: Topology) {
    this.place = placer(topology);
  }

  get size(): number {
    return this.topology.links.length + this.loose.length;
  }

  /** Undefined if the topology lacks its node. */
  numberOf(address: PortAddress): number | undefined {
    const key = `${address.node}\0${address.device}\0${address.port}`;
    if (!this.known.has(key)) this.known.set(key, this.assign(address));
    return this.known.get(key);
  }

  /** Whether its GUID is that of one node and its name that of another, as between simulated fabrics. */
  isMisnamed(address: PortTotals): boolean {
    const port = this.numberOf(address);
    if (!address.description || port === undefined) return false;
    const node = this.nodeOf(port);
    if (this.topology.nodes[node].name === address.description) return false;
    const namesakes = (this.find ??= nodeFinder(this.topology))(address.description);
    return namesakes.length > 0 && !namesakes.includes(node);
  }

  nodeOf(port: number): number {
    return this.looseAt(port)?.node ?? this.topology.links.from[port];
  }

  linkOf(port: number): number | undefined {
    return port < this.topology.links.length ? port : this.looseAt(port)?.link;
  }

  endOf(port: number): CableEnd {
    const { from, portNames, port: names } = this.topology.links;
    return this.looseAt(port)?.end ?? endAt(this.topology, from[port], portNames[names[port]]);
  }

  /**
   * The scope of each run of ibqueryerrors among the readings. A run does not say whether it had
   * `--switch`, `--ca` or `-G`, so this goes by how many nodes it asked and which it listed.
   */
  scopesOf(readings: readonly PortCounters[]): Map<PortCounters, Scope> {
    const { nodes } = this.topology;
    const all = [...nodes.keys()];
    const isSwitch = (node: number): boolean => nodes[node].kind === "switch";
    const choices = [all, all.filter(isSwitch), all.filter((node) => !isSwitch(node))].map(
      (choice) => new Set(choice),
    );
    const scopes = new Map<PortCounters, Scope>();
    for (const [asked, runs] of group(readings, ({ sweep }) => sweep?.nodes)) {
      if (asked === undefined) continue;
      const seen = this.listedBy(runs);
      for (const run of runs) {
        const listed = this.listedBy([run]);
        const possible = choices.filter((choice) => [...listed].every((node) => choice.has(node)));
        const nearest = least(possible, ({ size }) => Math.abs(size - asked)) ?? choices[0];
        const amiss = Math.abs(nearest.size - asked);
        // A topology may also be a part of the fabric that was asked.
        const isNear =
          (asked > 1 && amiss <= Math.ceil(NODES_AMISS * nearest.size)) ||
          (asked > nodes.length && seen.size > 0);
        if (amiss === 0) scopes.set(run, { nodes: nearest, fit: "exact" });
        else if (isNear) scopes.set(run, { nodes: nearest, fit: "near" });
        else scopes.set(run, { nodes: seen.size <= asked ? seen : listed, fit: "listed" });
      }
    }
    return scopes;
  }

  /** The ports that a run of ibqueryerrors read, whether it lists them or not. */
  portsSwept({ sweep }: PortCounters, { nodes }: Scope): number[] {
    if (!sweep?.isWhole) return [];
    const isRead = new Uint8Array(this.size).map((_, port) => Number(nodes.has(this.nodeOf(port))));
    for (const address of sweep.unread) {
      const failed = this.numberOf(address);
      if (failed === undefined) continue;
      const ports = address.port ? [failed] : linksOf(this.topology, this.nodeOf(failed));
      for (const port of ports) isRead[port] = 0;
    }
    return [...isRead.keys()].filter((port) => isRead[port]);
  }

  private listedBy(readings: readonly PortCounters[]): Set<number> {
    const ports = readings.flatMap(({ ports }) => ports.flatMap((one) => this.numberOf(one) ?? []));
    return new Set(ports.map((port) => this.nodeOf(port)));
  }

  private looseAt(port: number): LoosePort | undefined {
    const { length } = this.topology.links;
    return port < length ? undefined : this.loose[port - length];
  }

  private assign(address: PortAddress): number | undefined {
    const { nodes, links } = this.topology;
    const { device, port } = address;
    const byLid = address.node.startsWith("Lid ")
      ? (this.lids ??= lidNames(this.topology)).get(address.node)
      : undefined;
    const placement = this.place({ node: byLid ?? address.node, device, port });
    if (placement.nodes.length !== 1) return undefined;
    const [node] = placement.nodes;
    const isInfiniband = /^0x[\da-f]{16}$/.test(nodes[node].id) || nodes[node].lids !== undefined;
    // The sum over an adapter's ports is that of its only cable.
    const isSingle =
      nodes[node].kind !== "switch" && links.starts[node + 1] === links.starts[node] + 1;
    if (!port && isSingle) return links.starts[node];
    let { link } = placement;
    if (link !== undefined && isInfiniband) {
      if (links.portNames[links.port[link]] === port) return link;
      link = undefined;
    }
    const key = `${node}\0${isInfiniband ? "" : device}\0${port}`;
    const number = this.looseNumbers.get(key) ?? this.size;
    if (number === this.size) {
      const end = { ...(device && { device }), ...endAt(this.topology, node, port ?? null) };
      this.loose.push({ node, end, link });
      this.looseNumbers.set(key, number);
    }
    return number;
  }
}
