import { group, least, range, union } from "d3-array";
import { endAt, type CableEnd } from "../topology/cable-ends";
import { linkAt, nodeFinder, type NodeFinder } from "../topology/find";
import type { Topology } from "../topology/topology";
import { placer } from "./placement";
import type { PortAddress, PortCounters, PortTotals, Sweep } from "./port-counters";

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
  private readonly numbers = new Map<readonly PortAddress[], (number | undefined)[]>();
  private readonly place: ReturnType<typeof placer>;
  private find?: NodeFinder;
  private lids?: Map<string, string>;

  constructor(readonly topology: Topology) {
    this.place = placer(topology);
  }

  get size(): number {
    return this.topology.links.length + this.loose.length;
  }

  /** The number of each address, or undefined if the topology lacks its node. */
  numbersOf(addresses: readonly PortAddress[]): readonly (number | undefined)[] {
    let numbers = this.numbers.get(addresses);
    if (numbers) return numbers;
    let node: number | undefined;
    numbers = addresses.map((address, at) => {
      // A node's ports come together, and finding it takes most of the time.
      const before = at > 0 ? addresses[at - 1] : undefined;
      if (before?.node !== address.node || before.device !== address.device)
        node = this.nodeAt(address);
      return node === undefined ? undefined : this.numberAt(node, address);
    });
    this.numbers.set(addresses, numbers);
    return numbers;
  }

  /**
   * Whether a port's GUID is that of one node and its name that of another, as between simulated
   * fabrics. Nodes do get renamed, so a name that no node has counts only if `isSuspect`.
   */
  isMisnamed(port: number, { description }: PortTotals, isSuspect: boolean): boolean {
    if (!description) return false;
    const node = this.nodeOf(port);
    const { name, host = name } = this.topology.nodes[node];
    if (name === description) return false;
    const namesakes = (this.find ??= nodeFinder(this.topology))(description);
    if (namesakes.length > 0) return !namesakes.includes(node);
    return isSuspect && !description.includes(host) && !name.includes(description);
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
      const lists = new Map(runs.map((run) => [run, this.listedBy(run)]));
      const seen = union(...lists.values());
      for (const [run, listed] of lists) {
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

  /** The ports that a run of ibqueryerrors read and did not list. */
  silentPorts({ sweep, ports }: PortCounters, { nodes }: Scope): number[] {
    if (!sweep?.isWhole) return [];
    const isOut = new Uint8Array(this.size);
    for (const port of this.numbersOf(ports)) if (port !== undefined) isOut[port] = 1;
    const failed = group(sweep.unread, (address) => this.nodeAt(address));
    const hasFailed = (port: number): boolean | undefined =>
      failed.get(this.nodeOf(port))?.some((one) => !one.port || one.port === this.endOf(port).port);
    return range(this.size).filter(
      (port) => !isOut[port] && nodes.has(this.nodeOf(port)) && !hasFailed(port),
    );
  }

  /** How many queries of a run failed at a port that cannot be told. */
  unplacedFailures({ unnamedFailures, unread }: Sweep): number {
    return unnamedFailures + unread.filter((one) => this.nodeAt(one) === undefined).length;
  }

  listedBy({ ports }: PortCounters): Set<number> {
    const nodes = new Set<number>();
    for (const port of this.numbersOf(ports)) if (port !== undefined) nodes.add(this.nodeOf(port));
    return nodes;
  }

  private looseAt(port: number): LoosePort | undefined {
    const { length } = this.topology.links;
    return port < length ? undefined : this.loose[port - length];
  }

  private nodeAt({ node, device }: PortAddress): number | undefined {
    const byLid = node.startsWith("Lid ")
      ? (this.lids ??= lidNames(this.topology)).get(node)
      : undefined;
    const { nodes } = this.place({ node: byLid ?? node, device });
    return nodes.length === 1 ? nodes[0] : undefined;
  }

  private numberAt(node: number, { device, port }: PortAddress): number {
    const { nodes, links } = this.topology;
    const { id, kind, lids } = nodes[node];
    const isInfiniband = lids !== undefined || /^0x[\da-f]{16}$/.test(id);
    const cabled = port && isInfiniband ? linkAt(this.topology, node, port) : undefined;
    if (cabled !== undefined) return cabled;
    // The sum over an adapter's ports is that of its only cable.
    const isSingle = kind !== "switch" && links.starts[node + 1] === links.starts[node] + 1;
    if (!port && isSingle) return links.starts[node];
    const key = `${node}\0${isInfiniband ? "" : device}\0${port}`;
    const number = this.looseNumbers.get(key) ?? this.size;
    if (number === this.size) {
      const end = { ...(device && { device }), ...endAt(this.topology, node, port ?? null) };
      const link = isInfiniband ? undefined : this.place({ node: id, device, port }).link;
      this.loose.push({ node, end, link });
      this.looseNumbers.set(key, number);
    }
    return number;
  }
}
