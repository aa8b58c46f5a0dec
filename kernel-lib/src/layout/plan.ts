import type { Topology } from "../topology/topology";
import { largest, shelve, stack, type Box } from "./boxes";
import { groupBy, neighboursOf, Sets } from "./graph";
import { arrangePeers, type Part } from "./peers";
import type { Machine, Pod } from "./pods";
import type { Tiers } from "./tiers";

/** Where the nodes of a switched network are, seen from above. */
export interface Plan {
  readonly across: Float32Array;
  readonly along: Float32Array;
  /** How far a host is below the top of its cabinet. */
  readonly drops: Float32Array;
  readonly sizes: Float32Array;
  /** By level, the widest ground that one set of switches serves. */
  readonly spans: number[];
  /** 1 for a switch whose cables downwards would run over other nodes, if drawn flat. */
  readonly isCrowded: Uint8Array;
}

const HOST = 0.7;
const ADAPTER_PITCH = 0.78;
const SATELLITE = 0.4;
/** More cables than this under one set of switches merge into a solid sheet. */
const MOST_FLAT_CABLES = 1200;

/** The reach of a switch's stubs, which grows to leave room between them. */
export function fanRadius({ links }: Topology, node: number): number {
  return Math.max(1.1, Math.sqrt(neighboursOf(links, node).length) / 4);
}

/**
 * Nests boxes from the bottom up: a pod holds its machines, and each set of higher switches holds
 * the boxes that it joins. Switches are over their box in space, and behind it in a flat plan.
 */
export class Planner {
  private readonly plan: Plan;

  constructor(
    private readonly topology: Topology,
    private readonly tiers: Tiers,
    private readonly isFlat: boolean,
  ) {
    const { length } = topology.nodes;
    const column = (): Float32Array => new Float32Array(length);
    const [across, along, drops, sizes] = [column(), column(), column(), column()];
    this.plan = { across, along, drops, sizes, spans: [], isCrowded: new Uint8Array(length) };
  }

  arrange(pods: readonly Pod[]): Plan {
    const { nodes, links } = this.topology;
    const { levels } = this.tiers;
    const sets = new Sets(nodes.length);
    let parts = this.groupParts(pods);
    for (const part of parts) for (const node of part.nodes) sets.join(part.nodes[0], node);

    const upper = [...nodes.keys()].filter((n) => levels[n] > 1 && nodes[n].kind === "switch");
    for (const [level, switches] of [...groupBy(upper, (n) => levels[n])].sort(
      ([a], [b]) => a - b,
    )) {
      for (const node of switches) {
        for (const peer of neighboursOf(links, node))
          if (levels[peer] < level) sets.join(node, peer);
      }
      const heads = groupBy(switches, (node) => sets.find(node));
      parts = [...groupBy(parts, (part) => sets.find(part.nodes[0]))].flatMap(([key, children]) => {
        const head = heads.get(key);
        return head ? [{ box: this.subtree(head, children, level), nodes: head }] : children;
      });
    }
    this.arrangeParts(parts, 1.8).place(0, 0);
    return this.plan;
  }

  /** A part for each pod, or for each group that no higher switch holds together, as in a dragonfly. */
  private groupParts(pods: readonly Pod[]): Part[] {
    const { links } = this.topology;
    const leadsUp = (leaf: number): boolean =>
      neighboursOf(links, leaf).some((peer) => this.tiers.levels[peer] > 1);
    return [...groupBy(pods, (pod) => pod.group ?? pod).values()].flatMap((members) => {
      const parts = members.map((pod) => ({
        box: this.pod(pod),
        nodes: pod.leaves.length > 0 ? pod.leaves : pod.machines.flat(),
      }));
      if (parts.length === 1 || members.some(({ leaves }) => leaves.some(leadsUp))) return parts;
      const box = arrangePeers(parts, links, { gap: 0.8, aspect: 3 });
      return { box, nodes: parts.flatMap((part) => part.nodes) };
    });
  }

  private arrangeParts(parts: readonly Part[], aspect: number): ReturnType<typeof shelve> {
    const width = largest(parts, ({ box }) => box.width);
    const gap = Math.max(1.4, width / 8);
    const isOneRow = this.isFlat && parts.length * (width + gap) <= 130;
    const aisle = this.topology.kind === "racks" && !this.isFlat ? 12 : gap + 1;
    return arrangePeers(parts, this.topology.links, {
      gap,
      aisle,
      aspect: isOneRow ? 1e3 : aspect,
    });
  }

  private subtree(switches: readonly number[], children: readonly Part[], level: number): Box {
    const body = this.arrangeParts(children, this.isFlat ? 1.8 : 2.4);
    const cables = switches.length * neighboursOf(this.topology.links, switches[0]).length;
    const isCrowded = body.rows > 1 || cables > MOST_FLAT_CABLES;
    const size = Math.max(1.1, Math.min(body.width / 50, body.width / switches.length / 3));
    const boxes = switches.map((node) => this.switch(node, size));
    const room = (0.8 * body.width) / switches.length - largest(boxes, (box) => box.width);
    const leastWidth = body.width;
    const head = shelve(boxes, { gap: Math.max(room, 0.4), aisle: 1, aspect: 4, leastWidth });
    const headroom = isCrowded ? 1.5 : Math.max(2, body.width / 5);
    return this.crown(
      switches,
      level,
      stack(head, body, this.isFlat ? headroom : undefined),
      isCrowded,
    );
  }

  private pod({ leaves, machines }: Pod): Box {
    const { links, kind } = this.topology;
    const isCabinet = kind === "racks" && !this.isFlat;
    const head = shelve(
      leaves.map((leaf) => this.switch(leaf, 1)),
      { gap: 0.2, aspect: 16 },
    );
    const hasAdapters = machines.some((adapters) => adapters.length > 1);
    const parts = machines.map((nodes) => ({ box: this.machine(nodes), nodes }));
    const body = arrangePeers(parts, links, {
      gap: hasAdapters ? 0.8 : 0.3,
      aisle: this.isFlat || hasAdapters ? 0.6 : 0.3,
      aspect: leaves.length === 0 && kind !== "racks" ? 1.8 : kind === "racks" ? 0.3 : 0.7,
      leastWidth: hasAdapters ? head.width - 1 : 0,
    });
    if (leaves.length === 0 && !isCabinet) return body;
    const ground = isCabinet ? this.standUp(body, machines) : body;
    return this.crown(leaves, 1, stack(head, ground, this.isFlat ? 0.6 : undefined), body.rows > 1);
  }

  private crown(switches: readonly number[], level: number, box: Box, isCrowded: boolean): Box {
    const { spans } = this.plan;
    spans[level] = Math.max(spans.at(level) ?? 0, box.width, box.depth);
    for (const node of switches) this.plan.isCrowded[node] = Number(isCrowded);
    return box;
  }

  /** Turns rows of machines into the front of a cabinet. */
  private standUp(body: Box, machines: readonly Machine[]): Box {
    const { along, drops } = this.plan;
    const place = (left: number, back: number): void => {
      body.place(left, 0);
      for (const node of machines.flat()) [drops[node], along[node]] = [along[node], back + 0.5];
    };
    return { width: body.width, depth: 1, place };
  }

  private machine(adapters: Machine): Box {
    const boxes = adapters.map((node) => this.cell(node, HOST, HOST));
    return boxes.length === 1 ? boxes[0] : shelve(boxes, { gap: ADAPTER_PITCH - HOST, aspect: 16 });
  }

  private switch(node: number, size: number): Box {
    const room = this.isFlat ? 2 * size * fanRadius(this.topology, node) : 1.8 * size;
    const cell = this.cell(node, size, room);
    const satellites = this.tiers.satellites.get(node) ?? [];
    if (satellites.length === 0) return cell;
    const beside = shelve(
      satellites.map((satellite) => this.cell(satellite, SATELLITE, SATELLITE)),
      { gap: 0.15, aspect: 0.1 },
    );
    const offset = (room + size) / 2 + 0.3;
    const depth = Math.max(room, beside.depth);
    const place = (left: number, back: number): void => {
      cell.place(left, back + (depth - room) / 2);
      beside.place(left + offset, back + (depth - beside.depth) / 2);
    };
    return { width: Math.max(room, offset + beside.width), depth, place };
  }

  private cell(node: number, size: number, room: number): Box {
    const { across, along, sizes } = this.plan;
    sizes[node] = size;
    const place = (left: number, back: number): void => {
      across[node] = left + room / 2;
      along[node] = back + room / 2;
    };
    return { width: room, depth: room, place };
  }
}
