import { FleetlensError, quote, type Place } from "../../../core/error";
import { compareNaturally } from "../../../core/names";
import { TopologyBuilder } from "../builder";
import { checkSize } from "../limits";
import type { NodeKind, Topology, TopologyNode } from "../topology";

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

/** A switch, adapter or router, as InfiniBand's tools report it. */
export interface Device {
  readonly id: string;
  readonly kind: NodeKind;
  /** Free text, which may be empty or repeat. */
  readonly description: string;
}

const VENDOR = /\b(?:Mellanox Technologies|Mellanox|NVIDIA|Voltaire|QLogic)$/i;
const GUID_DIGITS_SHOWN = 6;

/** The part of a switch that does SHARP reductions. It poses as an adapter. */
function isAggregationNode({ kind, description }: Device): boolean {
  return kind === "host" && /aggregation node/i.test(description);
}

function nodeOfDevice(device: Device): TopologyNode {
  const { id, kind } = device;
  const description = device.description.trim().replace(/\s+/g, " ");
  // What firmware says until the host's software has described the adapter.
  const model = description.replace(VENDOR, "").trim();
  if (isAggregationNode(device)) return { id, kind: "other", name: "aggregation node" };
  if (kind === "switch") return { id, kind, name: switchName(model) || id };
  const words = description.split(" ");
  const namesHost = model === description && words.length <= 2 && !/^localhost\b/.test(model);
  if (kind === "other" || !model || !namesHost) return { id, kind, name: model || id };
  const [host] = words;
  return { id, kind, name: description, host, ...(words.length > 1 && { device: words[1] }) };
}

/** `MF0;leaf-4:MQM9701/U1` is `leaf-4`. A chip of a modular switch keeps its slot: `core/L05`. */
function switchName(description: string): string {
  const match = /^MF\d+;([^:]+):[^/]*(\/.*)?$/.exec(description);
  return match ? match[1] + (match.at(2) ?? "").replace(/\/U1$/, "") : description;
}

/** Names that repeat get the end of their GUID, or all of it where that is not enough. */
function withDistinctNames(nodes: readonly TopologyNode[]): TopologyNode[] {
  const short = ({ name, id }: TopologyNode): string => `${name} ${id.slice(-GUID_DIGITS_SHOWN)}`;
  const [isNameRepeated, isShortRepeated] = [({ name }: TopologyNode) => name, short].map(
    (keyOf) => {
      const counts = new Map<string, number>();
      for (const key of nodes.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
      return (node: TopologyNode) => counts.get(keyOf(node)) !== 1;
    },
  );
  return nodes.map((node) => {
    if (!isNameRepeated(node)) return node;
    return { ...node, name: isShortRepeated(node) ? `${node.name} ${node.id}` : short(node) };
  });
}
