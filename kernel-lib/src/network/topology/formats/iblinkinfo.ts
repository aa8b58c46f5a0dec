import { group, groups, max } from "d3-array";
import { FleetlensError, quote } from "../../../core/error";
import type { NodeKind, Topology } from "../topology";
import { idOf, nodeOfDevice, MOST_ADAPTER_PORTS } from "./device-names";
import { Fabric, type Device } from "./fabric";
import { portLineOf, type Address, type PortLine } from "./iblinkinfo-line";
import { linesOf, type TextFile } from "./text-file";

/** `Switch: 0x… leaf1:` or `CA: cn1 mlx5_0:`. Old versions have no colon after the type. */
const HEADING = /^(?:Switch:? +(0x[\da-f]+) ?|(CA|Router): ?)(.*):$/i;
const SWITCH_NAME =
  /^MF\d+;|switch|quantum|infiniscale|(?:^|[^a-z])(?:(?:ib)?(?:sw|leaf|spine)|core)(?:[^a-z]|$)/i;
/** The port counts that switches are made with. One more leads to the aggregation node. */
const SWITCH_SIZES = [8, 12, 18, 24, 32, 36, 37, 40, 41, 64, 65, 80, 81, 128, 129, 144, 145];
const USUAL_SIZE = 36;

/** The lines of one device. */
interface Section {
  readonly kind: NodeKind;
  readonly guid?: string;
  readonly description: string;
  readonly ports: PortLine[];
}

/** A port's line, with the device that it belongs to. */
type Port = PortLine & { readonly device: Device };

export function isIblinkinfo(line: string): boolean {
  return /\] +==\(/.test(line) || /^(?:Switch:? +0x[\da-f]+ |CA: ).*:$/.test(line);
}

/** Reads the usual form, that of `--line`, and either with `--switches-only`. */
export function readIblinkinfo(file: TextFile): Topology {
  const fabric = new Fabric(file, "iblinkinfo");
  const sections = sectionsOf(file, fabric);
  const ports = sections.flatMap((section) => addSection(fabric, section));
  const byAddress = group(ports, ({ near }) => keyOf(near));
  const listsAdapters = sections.some(({ kind }) => kind !== "switch");
  const farCounts = group(ports, ({ far }) => far && deviceKeyOf(far));

  for (const own of ports) {
    const { device, near, far, rate, state, place } = own;
    if (state) fabric.addOddPort(device, near.port, state);
    if (!far) continue;
    let other = mirrorAmong(byAddress.get(keyOf(far)) ?? [], own)?.device;
    if (!other) {
      const isShared = far.lid > 0 && (farCounts.get(deviceKeyOf(far))?.length ?? 0) > 1;
      if (listsAdapters || isShared || seemsSwitch(far))
        throw fabric.undescribed(far.description, place);
      other = addUnlistedAdapter(fabric, own, far);
    }
    fabric.addCable({ near: device, port: near.port, far: other, farPort: far.port, rate, place });
  }
  checkFirstSection(fabric, sections);
  checkLastSection(fabric, sections, listsAdapters);
  return fabric.finish();
}

function sectionsOf(file: TextFile, fabric: Fabric): Section[] {
  const sections: Section[] = [];
  const loose: PortLine[] = [];
  for (const line of linesOf(file)) {
    const section = sections.at(-1);
    const port = portLineOf(line, section?.description);
    const heading = port ? null : HEADING.exec(line.text);
    if (port) (section?.ports ?? loose).push(port);
    else if (heading) {
      const guid = heading.at(1);
      const kind = guid ? "switch" : heading[2] === "CA" ? "host" : "other";
      sections.push({ kind, guid, description: heading[3].trim(), ports: [] });
    } else fabric.addAside(line, "a device or a port");
  }
  return [...sectionsOfLines(loose), ...sections];
}

/**
 * `--line` does not say what is a switch. A switch has one GUID for all its ports, whereas each port
 * of an adapter has its own, so that only their description shows them to be of one adapter.
 */
function sectionsOfLines(lines: readonly PortLine[]): Section[] {
  const sections: Section[] = [];
  for (const [guid, ports] of groups(lines, ({ near }) => near.guid)) {
    const [{ near }] = ports;
    const { description } = near;
    const isSwitch = ports.some((one) => one.near.port !== near.port) || seemsSwitch(near);
    const last = sections.at(-1);
    const isNextPort =
      last?.kind === "host" &&
      last.description === description &&
      last.ports.every((one) => one.near.port < near.port);
    if (isSwitch) sections.push({ kind: "switch", guid, description, ports });
    else if (isNextPort) last.ports.push(...ports);
    else sections.push({ kind: "host", description, ports });
  }
  return sections;
}

/** An adapter goes by the GUID of its first port, since the tool does not print its own. */
function addSection(fabric: Fabric, { kind, guid, description, ports }: Section): Port[] {
  if (ports.length === 0) return [];
  const [{ near: first, place }] = ports;
  const name = guid ?? first.guid;
  if (name === undefined) {
    throw new FleetlensError(
      "This adapter's port has no GUID. Save the output again, unedited.",
      place,
    );
  }
  const device = fabric.device(idOf(name), place);
  const again = ports.find(
    ({ near }, at) => ports.findIndex((one) => one.near.port === near.port) < at,
  );
  if (device.isDescribed || again) {
    const cause = `${quote(description)} is described twice. Keep the output of one run only.`;
    throw new FleetlensError(cause, again?.place ?? place);
  }
  device.describe(kind, description);
  for (const { near } of ports)
    device.addAddress(near.port, near.lid, near.guid && idOf(near.guid));
  return ports.map((port) => ({ ...port, device }));
}

/** Before a subnet manager has given out LIDs, several ports can have one address. */
function mirrorAmong(candidates: readonly Port[], { near, far, place }: Port): Port | undefined {
  if (candidates.length <= 1) return candidates.at(0);
  const mirrors = candidates.filter((one) => one.far && keyOf(one.far) === keyOf(near));
  if (mirrors.length <= 1) return mirrors.at(0);
  throw new FleetlensError(
    `Several nodes are called ${quote(far?.description ?? "")} and have no LID, so this cable's far ` +
      "end cannot be told. Give the output of `iblinkinfo --line` or ibnetdiscover instead.",
    place,
  );
}

/** With `--switches-only`, an adapter is seen only from its switch, and perhaps without a GUID. */
function addUnlistedAdapter(fabric: Fabric, own: Port, far: Address): Device {
  const { device: owner, near, rate, place } = own;
  const { description, port, lid, guid } = far;
  const { device: named } = nodeOfDevice({ id: "", kind: "host", description });
  const isFree = named !== undefined && !fabric.device(description, place).cables[port];
  const id = guid ? idOf(guid) : isFree ? description : `${owner.id}[${near.port}]`;
  const device = fabric.device(id, place).describe("host", description);
  device.addAddress(port, lid, guid && id);
  fabric.addCable({ near: device, port, far: owner, farPort: near.port, rate, place });
  return device;
}

/** `--line` has no headings, so it still reads when a terminal has lost its first lines. */
function checkFirstSection(fabric: Fabric, sections: readonly Section[]): void {
  const [first, ...others] = sections.filter(({ kind }) => kind === "switch");
  if (others.length === 0 || others.some(isFiltered) || !isFiltered(first)) return;
  fabric.gap = `The file lacks some ports of its first switch, ${quote(first.description)}.`;
}

/**
 * A cable that a cut takes from one end still shows at the other, unless that is an unlisted adapter.
 * Only the number of the last switch's ports can tell of those.
 */
function checkLastSection(
  fabric: Fabric,
  sections: readonly Section[],
  listsAdapters: boolean,
): void {
  const last = sections.at(-1);
  if (last?.ports.length === 0)
    fabric.gap = `The file ends before the ports of ${quote(last.description)}.`;
  if (last?.kind !== "switch" || last.ports.length === 0) return;
  const [size, others] = [sizeOf(last), sections.slice(0, -1).map(sizeOf)];
  // Where some ports were filtered out, the last ones may have been too.
  if (others.includes(size) || sections.some(isFiltered)) return;
  const sentence = `The file ends at port ${size} of ${quote(last.description)}`;
  const isMade = SWITCH_SIZES.includes(size);
  if (!isMade && !listsAdapters) fabric.gap = `${sentence}, and no switch is of that size.`;
  else if (!isMade || size < USUAL_SIZE || others.some((other) => other > size)) {
    fabric.doubts.push(`${sentence}. If that switch has more ports, the file is cut short.`);
  }
}

const sizeOf = ({ ports }: Section): number => max(ports, ({ near }) => near.port) ?? 0;

/** An adapter lists only the ports that the scan came in by, whereas a switch lists all. */
const isFiltered = (section: Section): boolean =>
  section.kind === "switch" && section.ports.length < sizeOf(section);

function seemsSwitch({ port, description }: Address): boolean {
  const { device } = nodeOfDevice({ id: "", kind: "host", description });
  return port > MOST_ADAPTER_PORTS || (device === undefined && SWITCH_NAME.test(description));
}

function deviceKeyOf({ lid, description }: Address): string {
  return `${lid} ${description}`;
}

function keyOf(address: Address): string {
  return `${address.port} ${(address.isNamedByGuid && address.guid) || deviceKeyOf(address)}`;
}
