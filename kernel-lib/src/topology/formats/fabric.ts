import { FleetlensError, quote, type Place } from "../../support/error";
import { compareNaturally } from "../../support/names";
import { TopologyBuilder } from "../builder";
import { checkSize } from "../limits";
import type { Topology, TopologyNode } from "../topology";
import { isAggregationNode, nodeOfDevice, withDistinctNames, type Device } from "./descriptions";

export interface End {
  readonly id: string;
  readonly port: string;
}

interface Sighting {
  readonly near: End;
  readonly far: End;
  readonly place: Place;
}

/** An InfiniBand fabric, whose cables are each reported from both of their ends. */
export class Fabric {
  private readonly devices = new Map<string, Device>();
  private readonly sightings = new Map<string, Sighting>();
  private readonly lids = new Map<string, Set<number>>();

  has(id: string): boolean {
    return this.devices.has(id);
  }

  addDevice(device: Device, place: Place): void {
    checkSize(this.devices.size + 1, 0, place);
    this.devices.set(device.id, device);
  }

  /** A port that the subnet manager has not reached has LID 0. */
  addLid(id: string, digits: string | undefined): void {
    const lid = Number(digits);
    if (lid > 0) this.lids.set(id, (this.lids.get(id) ?? new Set<number>()).add(lid));
  }

  addCable(near: End, far: End, place: Place): void {
    const earlier = this.sightings.get(keyOf(near));
    if (earlier && keyOf(earlier.far) !== keyOf(far)) throw contradiction(near, earlier, place);
    checkSize(0, this.sightings.size / 2, place);
    this.sightings.set(keyOf(near), earlier ?? { near, far, place });
  }

  finish(name: string): Topology {
    const builder = new TopologyBuilder();
    for (const node of this.nodes()) builder.addNode(node);
    const indexOf = ({ id }: End, place: Place): number => {
      const index = builder.indexOf(id);
      if (index !== undefined) return index;
      const cause = `This cable leads to ${quote(id)}, which the file never describes.`;
      throw new FleetlensError(`${cause} It may be cut short: run ibnetdiscover again.`, place);
    };
    const oneSided: string[] = [];
    for (const [key, { near, far, place }] of this.sightings) {
      const [from, to] = [indexOf(near, place), indexOf(far, place)];
      const mirror = this.sightings.get(keyOf(far));
      if (mirror && keyOf(mirror.far) !== key) throw contradiction(far, mirror, place);
      if (!mirror) oneSided.push(`${builder.nodeAt(from).name} [${near.port}]`);
      if (!mirror || key <= keyOf(far)) {
        builder.addCable(from, to, { fromPort: near.port, toPort: far.port, place });
      }
    }
    builder.warnOf("Cables listed from one end only, as in a partial listing", oneSided);
    return builder.finish(name);
  }

  /** By name, since the order of discovery depends on where ibnetdiscover ran. */
  private nodes(): TopologyNode[] {
    const peers = new Map([...this.sightings.values()].map(({ near, far }) => [near.id, far.id]));
    const nodes = [...this.devices.values()].map((device) => {
      const lids = this.lids.get(device.id);
      const node = { ...nodeOfDevice(device), ...(lids && { lids: [...lids] }) };
      const peer = this.devices.get(peers.get(device.id) ?? "");
      if (!peer || !isAggregationNode(device)) return node;
      return { ...node, name: `${nodeOfDevice(peer).name} aggregation` };
    });
    const rank = ({ kind }: TopologyNode): number => ["switch", "host", "other"].indexOf(kind);
    return withDistinctNames(nodes).sort(
      (a, b) => rank(a) - rank(b) || compareNaturally(a.name, b.name),
    );
  }
}

function keyOf({ id, port }: End): string {
  return `${port} ${id}`;
}

function contradiction(end: End, other: Sighting, place: Place): FleetlensError {
  return new FleetlensError(
    `Port ${end.port} of ${quote(end.id)} leads elsewhere on line ${other.place.line ?? "?"}. ` +
      "Run ibnetdiscover again, and keep the output of one run only.",
    place,
  );
}
