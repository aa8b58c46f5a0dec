import { FleetlensError, quote, type Place } from "../../../core/error";
import { rateNamed } from "../rate";
import type { NodeKind, Topology } from "../topology";
import { guidOf, idOf } from "./device-names";
import { Fabric, type Device } from "./fabric";
import { linesOf, type TextFile } from "./text-file";

const KINDS: Readonly<Record<string, NodeKind>> = {
  switch: "switch",
  sw: "switch",
  ca: "host",
  hca: "host",
  rt: "other",
};

/** `Switch 36 "S-…" # "description" …` */
const DEVICE = /^(Switch|Ca|Hca|Rt)\s+\d+\s+"([^"]+)"\s*(?:#[^"]*(?:"(.*)")?|$)/i;
/** `[1](port GUID) "S-…"[7] # … 4xEDR`, where a chassis adds `[ext 3]`. */
const CABLE =
  /^\[(\d+)\](?:\[ext \d+\])?(?:\(([\da-f]+)\))?\s*"([^"]+)"\s*\[(\d+)\](?:(?:.*")?[^"]*?\b(\d+x ?[a-z]\w*)[^"]*$)?/i;
/** On a switch's line, or on that of an adapter's cable. A peer's LID has no `lmc` after it. */
const OWN_LID = /\blid (\d+) lmc \d/;
/** Identifiers, and the headings of `--grouping`. */
const HEADING = /^(?:(?:vendid|devid|\w+guid)=|Chassis \d|Non-Chassis Nodes|Hostname:)/;
const GENERATED = /^# Topology file: generated on \w+ (\w{3} +\d+) (\d\d:\d\d:\d\d) (\d{4})\s*$/m;

/** With `-p`, each end of a cable is its type, LID, port and GUID. The rate follows the first. */
const END = String.raw`(CA|SW|RT)\s+(\d+)\s+(\d+)\s+(0x[\da-fA-F]{1,16})`;
const PORT = String.raw`^${END}\s([^'(]*?)`;
const CABLED_PORT = new RegExp(String.raw`${PORT}- ${END} +\( '(.{0,256}?)' - '(.{0,256})' \)$`);
const FREE_PORT = new RegExp(String.raw`${PORT}'(.*)'$`);

export function isIbnetdiscover(line: string): boolean {
  return /^(?:vendid=|(?:Switch|Ca|Hca|Rt)\s+\d+\s+")/.test(line);
}

export function isPortList(line: string): boolean {
  return /^(?:CA|SW|RT)\s+\d+\s+\d+\s+0x/.test(line);
}

/** The usual form: a paragraph for each device, with a line for each of its cables. */
export function readIbnetdiscover(file: TextFile): Topology {
  const fabric = new Fabric(file, "ibnetdiscover");
  fabric.time = timeOf(file);
  // A switch is named once for each of its cables, and respelling its GUID each time is slow.
  const named = new Map<string, Device>();
  const deviceNamed = (name: string, place: Place): Device => {
    let device = named.get(name);
    if (!device) named.set(name, (device = fabric.device(idOf(name), place)));
    return device;
  };
  let near: Device | undefined;
  for (const line of linesOf(file)) {
    const { text, place } = line;
    const cable = CABLE.exec(text);
    const device = cable ? null : DEVICE.exec(text);
    if (cable && near) {
      const { 1: port, 2: guid, 3: farName, 4: farPort } = cable;
      const rate = rateNamed(cable.at(5) ?? "");
      const far = deviceNamed(farName, place);
      fabric.addCable({ near, port: Number(port), far, farPort: Number(farPort), rate, place });
      if (near.kind !== "switch") near.addAddress(Number(port), lidOf(text), guid && guidOf(guid));
    } else if (device) {
      near = deviceNamed(device[2], place);
      if (near.isDescribed) {
        const cause = `${quote(device[2])} is described twice. Keep the output of one run only.`;
        throw new FleetlensError(cause, place);
      }
      near.describe(KINDS[device[1].toLowerCase()], device.at(3) ?? "");
      if (near.kind === "switch") near.addAddress(0, lidOf(text));
    } else if (!HEADING.test(text)) {
      fabric.addAside(line, near ? "a device or a cable" : "a Switch, Ca or Rt line");
    }
  }
  return fabric.finish();
}

/** The form of `ibnetdiscover -p`: a line for each port. */
export function readPortList(file: TextFile): Topology {
  const fabric = new Fabric(file, "ibnetdiscover");
  for (const line of linesOf(file)) {
    const { text, place } = line;
    const add = ([type, lid, port, guid]: string[], description: string): Device => {
      const device = fabric.device(idOf(guid), place);
      device.describe(KINDS[type.toLowerCase()], description);
      device.addAddress(Number(port), Number(lid), device.id);
      return device;
    };
    const cabled = CABLED_PORT.exec(text);
    const free = cabled ? null : FREE_PORT.exec(text);
    if (cabled) {
      const [near, far] = [add(cabled.slice(1), cabled[10]), add(cabled.slice(6), cabled[11])];
      const [port, farPort] = [Number(cabled[3]), Number(cabled[8])];
      fabric.addCable({ near, port, far, farPort, rate: rateNamed(cabled[5].trim()), place });
    } else if (free) add(free.slice(1), free[6]);
    else if (!HEADING.test(text)) fabric.addAside(line, "a port");
  }
  return fabric.finish();
}

function lidOf(text: string): number {
  return Number(OWN_LID.exec(text)?.[1]);
}

function timeOf({ text }: TextFile): string | undefined {
  const [, day = "", clock, year] = GENERATED.exec(text) ?? [];
  const time = day ? Date.parse(`${day} ${year} ${clock} UTC`) : NaN;
  return Number.isNaN(time)
    ? undefined
    : new Date(time).toISOString().slice(0, 19).replace("T", " ");
}
