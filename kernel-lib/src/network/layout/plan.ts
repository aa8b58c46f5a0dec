import { group, sum } from "d3-array";
import type { Topology } from "../topology/topology";
import { largest, shelve, stack, type Box, type Shelves } from "./boxes";
import { neighboursOf, Sets } from "./graph";
import { Ground, type Places } from "./ground";
import { arrangePeers, type Part } from "./peers";
import type { Pod } from "./pods";
import { TOP_LEVEL, type Tiers } from "./tiers";

/** Where the nodes of a switched network are, seen from above. */
export interface Plan extends Places {
  /** By level, the widest ground that one set of switches serves. */
  readonly spans: readonly number[];
  /** 1 for a switch whose cables downwards would run over other nodes, if drawn flat. */
  readonly isCrowded: Uint8Array;
}

/** A network this small has room for each host's name. */
export const MOST_NAMED_NODES = 64;
/** One row hides nothing behind it, but a longer one leaves its nodes too small. */
const LONGEST_ROW = 130;
const MOST_NODES_IN_ROW = 2000;
const ONE_ROW = 1000;
/** More cables than this under one set of switches merge into a solid sheet. */
const MOST_FLAT_CABLES = 1200;

/** Racks stand upright. So do machines with adapters, which their cables would cover on a floor. */
export function hasCabinets({ kind, nodes }: Topology): boolean {
  const hasAdapters = nodes.some(({ device }) => device !== undefined);
  return kind === "racks" || (hasAdapters && nodes.length <= MOST_NODES_IN_ROW);
}

/**
 * Nests boxes from the bottom up: a pod holds its machines, and each set of higher switches holds
 * the boxes that it joins. Switches are over their box in space, and behind it in a flat plan.
 */
export class Planner {
  private readonly ground: Ground;
  private readonly spans: number[] = [];
  private readonly isCrowded: Uint8Array;
  private readonly hasCabinets: boolean;

  constructor(
    private readonly topology: Topology,
    private readonly tiers: Tiers,
    private readonly isFlat: boolean,
  ) {
    this.hasCabinets = !isFlat && hasCabinets(topology);
    this.ground = new Ground(topology, tiers, isFlat);
    this.isCrowded = new Uint8Array(topology.nodes.length);
  }

  arrange(pods: readonly Pod[]): Plan {
    const { nodes, links } = this.topology;
    const { levels } = this.tiers;
    const sets = new Sets(nodes.length);
    let parts = this.groupParts(pods);
    for (const part of parts) for (const node of part.nodes) sets.join(part.nodes[0], node);

    const upper = [...nodes.keys()].filter((n) => levels[n] > 1 && nodes[n].kind === "switch");
    const byLevel = [...group(upper, (node) => levels[node])].sort(([a], [b]) => a - b);
    for (const [level, switches] of byLevel) {
      for (const node of switches) {
        for (const peer of neighboursOf(links, node)) {
          if (levels[peer] < level || level === TOP_LEVEL) sets.join(node, peer);
        }
      }
      const heads = group(switches, (node) => sets.find(node));
      parts = [...group(parts, (part) => sets.find(part.nodes[0]))].flatMap(([key, children]) => {
        const head = heads.get(key);
        return head ? [{ box: this.subtree(head, children), nodes: head }] : children;
      });
    }
    this.arrangeParts(parts).place(0, 0);
    return { ...this.ground.places, spans: this.spans, isCrowded: this.isCrowded };
  }

  /** A part for each pod, or for each group that no higher switch holds, as in a dragonfly. */
  private groupParts(pods: readonly Pod[]): Part[] {
    const { links } = this.topology;
    const leadsUp = (leaf: number): boolean =>
      neighboursOf(links, leaf).some((peer) => this.tiers.levels[peer] > 1);
    return [...group(pods, (pod) => pod.group ?? pod).values()].flatMap((members) => {
      const parts = members.map((pod) => ({
        box: this.pod(pod),
        nodes: pod.leaves.length > 0 ? pod.leaves : pod.machines.flat(),
      }));
      if (parts.length === 1 || members.some(({ leaves }) => leaves.some(leadsUp))) return parts;
      const box = arrangePeers(parts, links, { gap: 0.8, aspect: 3 });
      return { box, nodes: parts.flatMap((part) => part.nodes) };
    });
  }

  private arrangeParts(parts: readonly Part[]): Shelves {
    const { nodes, links } = this.topology;
    const gap = Math.max(1.4, largest(parts, ({ box }) => box.width) / 10);
    const length = sum(parts, ({ box }) => box.width + gap);
    const isOneRow = length <= LONGEST_ROW && nodes.length <= MOST_NODES_IN_ROW;
    const aisle = this.hasCabinets ? 16 : gap + 1;
    return arrangePeers(parts, links, { gap, aisle, aspect: isOneRow ? ONE_ROW : 1.5 });
  }

  private subtree(switches: readonly number[], children: readonly Part[]): Box {
    const body = this.arrangeParts(children);
    const cables = switches.length * neighboursOf(this.topology.links, switches[0]).length;
    const isCrowded = body.rows > 1 || cables > MOST_FLAT_CABLES;
    const size = Math.max(1.1, Math.min(body.width / 55, body.width / switches.length / 3));
    const boxes = this.ground.switches(switches, size);
    const room = (0.85 * body.width) / switches.length - largest(boxes, (box) => box.width);
    const leastWidth = body.width;
    const head = shelve(boxes, { gap: Math.max(room, 0.4), aisle: 1, aspect: 4, leastWidth });
    const headroom = isCrowded ? 1 : Math.max(2, Math.min(body.width / 5, 4 * Math.sqrt(cables)));
    return this.crown(switches, stack(head, body, this.isFlat ? headroom : undefined), isCrowded);
  }

  private pod({ leaves, machines }: Pod): Box {
    const { nodes, links, kind } = this.topology;
    const head = shelve(this.ground.switches(leaves, 1), { gap: 0.1, aspect: 16 });
    const hasAdapters = machines.some((adapters) => adapters.length > 1);
    const isNamed = nodes.length <= MOST_NAMED_NODES;
    const shape = kind === "racks" ? 0.3 : leaves.length > 0 ? 0.7 : 1.8;
    const parts = machines.map((nodes) => ({ box: this.ground.machine(nodes), nodes }));
    const body = arrangePeers(parts, links, {
      gap: hasAdapters || isNamed ? 0.9 : 0.3,
      aisle: isNamed || hasAdapters ? 1.2 : this.isFlat || this.hasCabinets ? 0.6 : 0.3,
      aspect: isNamed && machines.length <= 8 ? ONE_ROW : shape,
      leastWidth: hasAdapters ? head.width - 1 : 0,
    });
    const hosts = this.hasCabinets ? this.ground.standUp(body, machines.flat()) : body;
    if (leaves.length === 0) return hosts;
    const headroom = body.rows > 1 ? 0.6 : body.width / 5;
    return this.crown(
      leaves,
      stack(head, hosts, this.isFlat ? headroom : undefined),
      body.rows > 1,
    );
  }

  private crown(switches: readonly number[], box: Box, isCrowded: boolean): Box {
    const level = this.tiers.levels[switches[0]];
    this.spans[level] = Math.max(this.spans.at(level) ?? 0, box.width, box.depth);
    for (const node of switches) this.isCrowded[node] = Number(isCrowded);
    return box;
  }
}
