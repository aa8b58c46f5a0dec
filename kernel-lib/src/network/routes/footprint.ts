import { group } from "d3-array";
import type { Topology } from "../topology/topology";
import { adapterFinder, attachmentsOf, relaysOf, sameRail, type Attachment } from "./attachments";
import { EqualCost } from "./equal-cost";
import { follower, type Follower } from "./follow";
import type { PathBreak, Routes } from "./routes";

/** Where the traffic among some hosts goes, if each sends as much to every other, rail to rail. */
export interface Footprint {
  /** The hosts' adapters, as indices. */
  readonly nodes: readonly number[];
  /** The names that are of no one host of the topology, or of one with no cable. */
  readonly lacking: readonly string[];
  /** The share of all that traffic that each link carries; 0 for the links that it does not use. */
  readonly shares: Float64Array;
  /** The share whose paths are modelled, for want of tables: 1 if there are none. */
  readonly modelled: number;
  /** The share between parts of the topology that no cable joins. */
  readonly stranded: number;
  readonly breaks: readonly Break[];
}

/** The paths that the tables fail to bring to their ends for one cause. */
interface Break {
  readonly cause: PathBreak;
  readonly share: number;
}

/** The attachments that send to the same adapter of each other host. */
interface Rail {
  readonly name: string;
  /** Stands in for the name on a host that has no such adapter. */
  readonly position: number;
  /** What each of them sends to each other host. */
  readonly volumes: Map<Attachment, number>;
}

/** What it takes to find one footprint is kept for the next. */
export function footprinter(
  topology: Topology,
  routes?: Routes,
): (hosts: readonly string[]) => Footprint {
  const relays = relaysOf(topology);
  const find = adapterFinder(topology);
  const model = new EqualCost(topology, relays);
  const follow = routes && follower(topology, routes);
  return (names) => {
    const hosts = new Map<number, Attachment[]>();
    const [nodes, lacking] = [new Set<number>(), new Set<string>()];
    for (const name of names) {
      const adapters = find(name);
      const attachments = attachmentsOf(topology, relays, adapters);
      for (const adapter of adapters) nodes.add(adapter);
      if (attachments.length > 0) hosts.set(adapters[0], attachments);
      else lacking.add(name);
    }
    const all = [...hosts.values()];
    const tracer = new Tracer(topology, model, follow);
    for (const rail of railsOf(all)) tracer.trace(rail, all);
    const { shares, modelled, stranded, breaks } = tracer;
    return {
      ...{ nodes: [...nodes], lacking: [...lacking], shares, stranded },
      modelled: follow ? modelled : 1,
      breaks: Array.from(breaks, ([cause, share]) => ({ cause, share })),
    };
  };
}

function railsOf(hosts: readonly (readonly Attachment[])[]): Rail[] {
  const rails = new Map<string, Rail>();
  const pairs = hosts.length * (hosts.length - 1);
  for (const attachments of pairs > 0 ? hosts : []) {
    for (const [position, attachment] of attachments.entries()) {
      const key = `${position} ${attachment.rail}`;
      const rail = rails.get(key) ?? { name: attachment.rail, position, volumes: new Map() };
      rail.volumes.set(attachment, 1 / pairs / attachments.length);
      rails.set(key, rail);
    }
  }
  return [...rails.values()];
}

/** Adds up one footprint. Senders under the same switch take the same way, so they go together. */
class Tracer {
  readonly shares: Float64Array;
  readonly breaks = new Map<PathBreak, number>();
  modelled = 0;
  stranded = 0;

  constructor(
    private readonly topology: Topology,
    private readonly model: EqualCost,
    private readonly follow: Follower | undefined,
  ) {
    this.shares = new Float64Array(topology.links.length);
  }

  trace({ name, position, volumes }: Rail, hosts: readonly (readonly Attachment[])[]): void {
    const { shares, follow } = this;
    const { reverse } = this.topology.links;
    const senders = new Map<number, { up: number; volume: number }>();
    let total = 0;
    for (const [{ entry, up }, volume] of volumes) {
      if (up >= 0) shares[up] += volume * (hosts.length - 1);
      senders.set(entry, { up, volume: volume + (senders.get(entry)?.volume ?? 0) });
      total += volume;
    }
    const targets = hosts.map((host) => sameRail(name, position, host));
    for (const [entry, here] of group(targets, (target) => target.entry)) {
      const unrouted = new Map<number, number>();
      for (const target of here) {
        if (target.up >= 0) shares[reverse[target.up]] += total - (volumes.get(target) ?? 0);
      }
      for (const [from, { up, volume }] of senders) {
        if (!follow || up < 0 || here[0].up < 0) {
          if (from !== entry) unrouted.set(from, volume * here.length);
          continue;
        }
        for (const target of here) {
          const others = volume - (from === entry ? (volumes.get(target) ?? 0) : 0);
          if (others > 0) this.walk(follow, up, reverse[target.up], others, unrouted);
        }
      }
      if (unrouted.size > 0) this.stranded += this.model.send(unrouted, entry, shares);
    }
  }

  /** The first and the last link are counted already. */
  private walk(
    follow: Follower,
    first: number,
    last: number,
    volume: number,
    unrouted: Map<number, number>,
  ): void {
    const { links, broken } = follow(first, last);
    for (const link of links) if (link !== first && link !== last) this.shares[link] += volume;
    if (broken === "no-table") {
      const node = this.topology.links.to[links[links.length - 1]];
      unrouted.set(node, volume + (unrouted.get(node) ?? 0));
      this.modelled += volume;
    } else if (broken) this.breaks.set(broken, volume + (this.breaks.get(broken) ?? 0));
  }
}
