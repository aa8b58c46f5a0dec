import { FleetlensError, quote, type Place } from "../../../core/error";
import { countOf } from "../../../core/format";
import { compareNaturally } from "../../../core/names";
import { listSome, TopologyBuilder } from "../builder";
import { checkSize } from "../limits";
import { describeRate, slowerOf, type LinkRate } from "../rate";
import type { OddPort, PortState } from "../survey";
import type { AdapterPort, NodeKind, Topology, TopologyNode } from "../topology";
import { isAggregationNode, nodeOfDevice, withDistinctNames } from "./device-names";
import { titleOf, type Line, type TextFile } from "./text-file";
import { isShellLine, isToolMessage, isTroubleMessage } from "./tool-messages";

/** Known by its id from its first mention, which may come before its description. */
export class Device {
  kind: NodeKind = "other";
  description = "";
  isDescribed = false;
  /** Its place among the topology's nodes, once they are in order. */
  index: number = -1;
  readonly lids: number[] = [];
  readonly addresses: AdapterPort[] = [];
  /** By port. */
  readonly cables: (Sighting | undefined)[] = [];

  constructor(readonly id: string) {}

  describe(kind: NodeKind, description: string): this {
    this.kind = kind;
    this.description = description;
    this.isDescribed = true;
    return this;
  }

  /** A port that the subnet manager has not reached has LID 0 or 65535. */
  addAddress(port: number, lid: number, guid?: string): void {
    const hasLid = lid > 0 && lid < 0xffff;
    if (hasLid && !this.lids.includes(lid)) this.lids.push(lid);
    if (this.kind === "switch" || this.addresses.some((one) => one.port === `${port}`)) return;
    const address: Writable<AdapterPort> = { port: `${port}` };
    if (guid !== undefined) address.guid = guid;
    if (hasLid) address.lid = lid;
    this.addresses.push(address);
  }
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** A cable as one of its ends reports it. */
export interface Sighting {
  readonly near: Device;
  readonly port: number;
  readonly far: Device;
  readonly farPort: number;
  readonly rate: LinkRate | undefined;
  readonly place: Place;
}

const KIND_ORDER: Readonly<Record<NodeKind, number>> = { switch: 0, host: 1, other: 2 };

/** An InfiniBand fabric, whose cables are each reported from both of their ends. */
export class Fabric {
  /** See `Survey`. */
  time?: string;
  gap?: string;
  readonly doubts: string[] = [];
  private readonly oddPorts: OddPort[] = [];
  private readonly devices = new Map<string, Device>();
  private readonly sightings: Sighting[] = [];
  private readonly troubles: Line[] = [];

  constructor(
    private readonly file: TextFile,
    private readonly tool: string,
  ) {}

  device(id: string, place: Place): Device {
    let device = this.devices.get(id);
    if (!device) {
      checkSize(this.devices.size + 1, 0, place);
      this.devices.set(id, (device = new Device(id)));
    }
    return device;
  }

  addCable(sighting: Sighting): void {
    const { near, port, far, farPort, place } = sighting;
    const earlier = near.cables[port];
    if (earlier?.far === far && earlier.farPort === farPort) return;
    if (earlier) throw this.contradiction(earlier, place);
    checkSize(0, this.sightings.length / 2, place);
    near.cables[port] = sighting;
    this.sightings.push(sighting);
  }

  addOddPort({ id }: Device, port: number, state: PortState): void {
    this.oddPorts.push({ id, port: `${port}`, state });
  }

  /** Takes a line that is neither a device nor a port. Only a message or a prompt may be so. */
  addAside(line: Line, expected: string): void {
    if (isTroubleMessage(line.text)) this.troubles.push(line);
    if (isToolMessage(line.text) || isShellLine(line.text)) return;
    const remedy = this.isUnfinished(line.place)
      ? `The file ends there, so it may be cut short: run ${this.tool} again.`
      : "Save its output again, unedited.";
    const cause = `${quote(line.text)} is not ${expected} as ${this.tool} writes it.`;
    throw new FleetlensError(`${cause} ${remedy}`, line.place);
  }

  undescribed(name: string, place: Place): FleetlensError {
    const cause = `This cable leads to ${quote(name)}, which the file never describes.`;
    return new FleetlensError(`${cause} It may be cut short: run ${this.tool} again.`, place);
  }

  finish(): Topology {
    const builder = new TopologyBuilder();
    for (const { device, node } of this.nodes()) device.index = builder.addNode(node);
    const oneSided: string[] = [];
    const disputed: string[] = [];
    const nameOf = ({ near, port }: Sighting): string =>
      `${builder.nodeAt(near.index).name} [${port}]`;
    for (const sighting of this.sightings) {
      const { near, port, far, farPort, place } = sighting;
      const mirror = this.mirrorOf(sighting);
      if (!mirror) oneSided.push(nameOf(sighting));
      else if ((near.index - far.index || port - farPort) > 0) continue;
      const [one, other] = [sighting.rate, mirror?.rate];
      if (one && other && one !== other) {
        disputed.push(`${nameOf(sighting)} ${describeRate(one)} or ${describeRate(other)}`);
      }
      const rate = slowerOf(one, other);
      builder.addCable(near.index, far.index, {
        fromPort: `${port}`,
        toPort: `${farPort}`,
        rate,
        place,
      });
    }
    this.checkLastLine();
    if (oneSided.length > 0) {
      this.gap = `Cables listed from one end only, as in a partial listing: ${listSome(oneSided)}.`;
    }
    if (disputed.length > 0) {
      this.doubts.push(`The ends of some cables disagree on the rate: ${listSome(disputed)}.`);
    }
    return this.surveyed(builder);
  }

  private surveyed(builder: TopologyBuilder): Topology {
    const { time, gap, doubts, oddPorts, troubles } = this;
    if (troubles.length > 0) {
      doubts.push(
        `${this.tool} gave ${countOf(troubles.length, "warning")}, so it may have missed a part ` +
          `of the fabric. The first is on line ${troubles[0].place.line ?? "?"}.`,
      );
    }
    for (const warning of gap ? [gap, ...doubts] : doubts) builder.warn(warning);
    const survey = { ...(time && { time }), ...(gap && { gap }), doubts, oddPorts };
    return { ...builder.finish(titleOf(this.file)), survey };
  }

  /** The same cable, as its far end reports it. */
  private mirrorOf({ near, port, far, farPort, place }: Sighting): Sighting | undefined {
    if (!far.isDescribed) throw this.undescribed(far.id, place);
    const mirror = far.cables[farPort];
    if (!mirror || (mirror.far === near && mirror.farPort === port)) return mirror;
    throw this.contradiction(mirror, place);
  }

  /** A line that is cut within its comment still reads as a cable, but loses its rate. */
  private checkLastLine(): void {
    const last = this.sightings.at(-1);
    const rate = last && this.mirrorOf(last)?.rate;
    if (rate && rate !== last.rate && this.isUnfinished(last.place)) {
      this.gap ??= "The file ends in the middle of a line.";
    }
  }

  private isUnfinished({ line }: Place): boolean {
    const { text } = this.file;
    return !text.endsWith("\n") && line === text.split("\n").length;
  }

  /** By name, since the order of discovery depends on where the tool ran. */
  private nodes(): { device: Device; node: TopologyNode }[] {
    const devices = [...this.devices.values()].filter(({ isDescribed }) => isDescribed);
    const nodes = devices.map((device) => {
      const node: Writable<TopologyNode> = nodeOfDevice(device);
      if (device.lids.length > 0) node.lids = device.lids;
      if (device.addresses.length > 0) node.ports = device.addresses;
      const owner = isAggregationNode(device) && device.cables.at(-1)?.far;
      if (owner) node.name = `${nodeOfDevice(owner).name} aggregation`;
      return node;
    });
    return withDistinctNames(nodes)
      .map((node, at) => ({ device: devices[at], node }))
      .sort(
        ({ node: a }, { node: b }) =>
          KIND_ORDER[a.kind] - KIND_ORDER[b.kind] || compareNaturally(a.name, b.name),
      );
  }

  private contradiction(other: Sighting, place: Place): FleetlensError {
    return new FleetlensError(
      `Port ${other.port} of ${quote(other.near.id)} leads elsewhere on line ` +
        `${other.place.line ?? "?"}. Run ${this.tool} again, and keep the output of one run only.`,
      place,
    );
  }
}
