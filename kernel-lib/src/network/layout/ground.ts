import type { Topology } from "../topology/topology";
import { largest, shelve, type Box } from "./boxes";
import { neighboursOf } from "./graph";
import type { Machine } from "./pods";
import type { Tiers } from "./tiers";

/** A value for each node. */
export interface Places {
  readonly across: Float32Array;
  readonly along: Float32Array;
  /** How far a host is below the top of its cabinet. */
  readonly drops: Float32Array;
  readonly sizes: Float32Array;
}

const HOST = 0.7;
const SATELLITE = 0.4;

/** The reach of a switch's stubs, in its own sizes. It grows to leave room between them. */
export function fanRadius({ links }: Topology, node: number): number {
  return Math.max(1.1, Math.sqrt(neighboursOf(links, node).length) / 4.5);
}

/** Makes the smallest boxes, which write their nodes' places here. */
export class Ground {
  readonly places: Places;

  constructor(
    private readonly topology: Topology,
    private readonly tiers: Tiers,
    private readonly isFlat: boolean,
  ) {
    const column = (): Float32Array => new Float32Array(topology.nodes.length);
    this.places = { across: column(), along: column(), drops: column(), sizes: column() };
  }

  machine(adapters: Machine): Box {
    const boxes = adapters.map((node) => this.cell(node, HOST, HOST));
    return boxes.length === 1 ? boxes[0] : shelve(boxes, { gap: 0.08, aspect: 16 });
  }

  /** A box for each switch and its satellites, all with the same room so that they line up. */
  switches(nodes: readonly number[], size: number): Box[] {
    const radius = this.isFlat ? largest(nodes, (node) => fanRadius(this.topology, node)) : 0.75;
    const room = 2 * size * radius;
    return nodes.map((node) => {
      const cell = this.cell(node, size, room);
      const satellites = this.tiers.satellites.get(node) ?? [];
      if (satellites.length === 0) return cell;
      const beside = shelve(
        satellites.map((satellite) => this.cell(satellite, SATELLITE, SATELLITE)),
        { gap: 0.15, aspect: 0.1 },
      );
      const offset = (room + size) / 2 + 0.25;
      const depth = Math.max(room, beside.depth);
      const place = (left: number, back: number): void => {
        cell.place(left, back + (depth - room) / 2);
        beside.place(left + offset, back + (depth - beside.depth) / 2);
      };
      return { width: Math.max(room, offset + beside.width), depth, place };
    });
  }

  /** Turns rows of hosts into the front of a cabinet. */
  standUp(rows: Box, hosts: readonly number[]): Box {
    const { along, drops } = this.places;
    const place = (left: number, back: number): void => {
      rows.place(left, 0);
      for (const node of hosts) [drops[node], along[node]] = [along[node], back + 0.5];
    };
    return { width: rows.width, depth: 1, place };
  }

  private cell(node: number, size: number, room: number): Box {
    const { across, along, sizes } = this.places;
    sizes[node] = size;
    const place = (left: number, back: number): void => {
      across[node] = left + room / 2;
      along[node] = back + room / 2;
    };
    return { width: room, depth: room, place };
  }
}
