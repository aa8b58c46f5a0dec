import { FleetlensError, quote, type Place } from "../../core/error";
import { formatCount } from "../../core/format";
import { compareNaturally } from "../../core/names";
import { checkSize, MOST_NODES } from "./limits";
import type { LinkRate } from "./rate";
import type { Links, Topology, TopologyKind, TopologyNode } from "./topology";

const NAMES_LISTED = 3;

/** A node, whose name is its id unless it has another. */
export type NewNode = Omit<TopologyNode, "name"> & { readonly name?: string };

export interface CableDetails {
  /** An end with no port gets the lowest number that is free on its node, from 1. */
  readonly fromPort?: string;
  readonly toPort?: string;
  readonly rate?: LinkRate;
  readonly place?: Place;
}

/** Gathers nodes and cables in any order. Each node's links come out in the order of its ports. */
export class TopologyBuilder {
  private readonly nodes: TopologyNode[] = [];
  private readonly indices = new Map<string, number>();
  /** Cable c has the ends 2c and 2c + 1. */
  private readonly endNodes: number[] = [];
  private readonly endPorts: (number | undefined)[] = [];
  private readonly rates: (LinkRate | undefined)[] = [];
  private readonly portCodes = new Map<string, number>();
  private readonly takenPorts = new Set<number>();
  private readonly loops: string[] = [];
  private readonly warnings: string[] = [];

  /** Returns the node's index. */
  addNode(node: NewNode, place?: Place): number {
    if (this.indices.has(node.id)) {
      throw new FleetlensError(`${quote(node.id)} is defined twice. Rename or remove one.`, place);
    }
    checkSize(this.nodes.length + 1, 0, place);
    this.indices.set(node.id, this.nodes.length);
    return this.nodes.push({ ...node, name: node.name ?? node.id }) - 1;
  }

  indexOf(id: string): number | undefined {
    return this.indices.get(id);
  }

  nodeAt(index: number): TopologyNode {
    return this.nodes[index];
  }

  addCable(from: number, to: number, details: CableDetails = {}): void {
    const { fromPort, toPort, rate, place } = details;
    if (from === to) {
      this.loops.push(this.nodes[from].name);
      return;
    }
    checkSize(0, this.endNodes.length / 2 + 1, place);
    this.endPorts.push(this.takePort(from, fromPort, place), this.takePort(to, toPort, place));
    this.endNodes.push(from, to);
    this.rates.push(rate);
  }

  warn(message: string): void {
    this.warnings.push(message);
  }

  /** One warning for many cases: `Nodes with no cable: "a", "b", "c" and 9 more.` */
  warnOf(oddity: string, names: readonly string[]): void {
    if (names.length > 0) this.warn(`${oddity}: ${listSome(names)}.`);
  }

  finish(name: string, kind: TopologyKind = "graph"): Topology {
    this.warnOf("Cables from a node to itself are left out", this.loops);
    if (this.nodes.length === 0) {
      throw new FleetlensError("There are no nodes. A topology needs at least one.", {
        file: name,
      });
    }
    return { name, kind, nodes: this.nodes, links: this.links(), warnings: this.warnings };
  }

  private takePort(node: number, port: string | undefined, place?: Place): number | undefined {
    if (port === undefined) return undefined;
    const code = this.codeOf(port);
    if (this.takenPorts.has(portKey(node, code))) {
      throw new FleetlensError(
        `Port ${quote(port)} of ${quote(this.nodes[node].name)} has two cables. Correct or remove one.`,
        place,
      );
    }
    this.takenPorts.add(portKey(node, code));
    return code;
  }

  private codeOf(port: string): number {
    let code = this.portCodes.get(port);
    if (code === undefined) this.portCodes.set(port, (code = this.portCodes.size));
    return code;
  }

  private portOfEachEnd(): number[] {
    const lastNumber = new Uint32Array(this.nodes.length);
    return this.endNodes.map((node, end) => {
      let code = this.endPorts[end];
      while (code === undefined) {
        const next = this.codeOf(String(++lastNumber[node]));
        if (!this.takenPorts.has(portKey(node, next))) code = next;
      }
      return code;
    });
  }

  private links(): Links {
    const { endNodes } = this;
    const codes = this.portOfEachEnd();
    const portNames = [...this.portCodes.keys()].sort(compareNaturally);
    const ranks = new Uint32Array(portNames.length);
    portNames.forEach((port, rank) => (ranks[this.codeOf(port)] = rank));

    const byPort = sortedBy(
      new Uint32Array(endNodes.length).map((_, end) => end),
      (end) => ranks[codes[end]],
      ranks.length,
    );
    const ends = sortedBy(byPort, (end) => endNodes[end], this.nodes.length);
    const linkOfEnd = new Uint32Array(ends.length);
    ends.forEach((end, link) => (linkOfEnd[end] = link));
    const from = ends.map((end) => endNodes[end]);
    return {
      length: ends.length,
      from,
      to: ends.map((end) => endNodes[end ^ 1]),
      port: ends.map((end) => ranks[codes[end]]),
      portNames,
      reverse: ends.map((end) => linkOfEnd[end ^ 1]),
      starts: startsOf(from, this.nodes.length),
      ...(this.rates.some(Boolean) && { rates: Array.from(ends, (end) => this.rates[end >> 1]) }),
    };
  }
}

/** `"a", "b", "c" and 9 more` */
export function listSome(names: readonly string[]): string {
  const more = names.length - NAMES_LISTED;
  const listed = names.slice(0, NAMES_LISTED).map(quote).join(", ");
  return more > 0 ? `${listed} and ${formatCount(more)} more` : listed;
}

/** Where each node's links start, given every link's sender in order. */
export function startsOf(from: Uint32Array, nodeCount: number): Uint32Array {
  const starts = new Uint32Array(nodeCount + 1);
  for (const node of from) starts[node + 1]++;
  for (let node = 0; node < nodeCount; node++) starts[node + 1] += starts[node];
  return starts;
}

/** A counting sort, by keys that are less than `keyCount`. It keeps the order of equals. */
function sortedBy(
  items: Uint32Array,
  keyOf: (item: number) => number,
  keyCount: number,
): Uint32Array {
  const keys = items.map(keyOf);
  const next = startsOf(keys, keyCount);
  const sorted = new Uint32Array(items.length);
  keys.forEach((key, at) => (sorted[next[key]++] = items[at]));
  return sorted;
}

function portKey(node: number, code: number): number {
  return code * MOST_NODES + node;
}
