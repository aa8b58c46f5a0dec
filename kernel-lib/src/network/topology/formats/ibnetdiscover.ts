import { FleetlensError, quote } from "../../../core/error";
import type { NodeKind, Topology } from "../topology";
import { Fabric, type End } from "./fabric";
import { linesOf, titleOf, type Line, type TextFile } from "./text-file";

const KINDS: Readonly<Record<string, NodeKind>> = {
  switch: "switch",
  sw: "switch",
  ca: "host",
  hca: "host",
  rt: "other",
};

/** `Switch 36 "S-…" # "description" …` */
const DEVICE = /^(Switch|Ca|Hca|Rt)\s+\d+\s+"([^"]+)"\s*(?:#[^"]*(?:"(.*)")?|$)/i;
/** `[1](port GUID) "S-…"[7] # …`, where a chassis adds `[ext 3]`. */
const CABLE = /^\[(\d+)\](?:\[ext \d+\])?(?:\([\da-f]+\))?\s*"([^"]+)"\s*\[(\d+)\]/i;
/** On a switch's line, or on that of an adapter's cable. A peer's LID has no `lmc` after it. */
const OWN_LID = /\blid (\d+) lmc \d/;
/** Identifiers, the headings of `--grouping`, and the tool's own warnings. */
const ASIDE =
  /^(?:(?:vendid|devid|\w+guid)=|Chassis \d|Non-Chassis Nodes|Hostname:|ibwarn:|src\/\w+\.c:\d|DR path )/;

/** With `-p`, each end of a cable is its type, LID, port and GUID. */
const END = String.raw`(CA|SW|RT)\s+(\d+)\s+(\d+)\s+(0x[\da-fA-F]{1,16})`;
const PORT = String.raw`^${END}\s[^'(]*?`;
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
  const fabric = new Fabric();
  let id: string | undefined;
  for (const line of linesOf(file)) {
    const { text, place } = line;
    const device = DEVICE.exec(text);
    const cable = CABLE.exec(text);
    if (device) {
      id = idOf(device[2]);
      if (fabric.has(id)) {
        const cause = `${quote(device[2])} is described twice. Keep the output of one run only.`;
        throw new FleetlensError(cause, place);
      }
      const description = device.at(3) ?? "";
      fabric.addDevice({ id, kind: KINDS[device[1].toLowerCase()], description }, place);
    } else if (cable && id !== undefined) {
      fabric.addCable(endOf(id, cable[1]), endOf(cable[2], cable[3]), place);
    } else if (!ASIDE.test(text)) {
      throw unexpected(line, id === undefined ? "a Switch, Ca or Rt line" : "a device or a cable");
    }
    if (id !== undefined) fabric.addLid(id, OWN_LID.exec(text)?.[1]);
  }
  return fabric.finish(titleOf(file));
}

/** The form of `ibnetdiscover -p`: a line for each port. */
export function readPortList(file: TextFile): Topology {
  const fabric = new Fabric();
  for (const line of linesOf(file)) {
    const add = ([type, lid, port, guid]: string[], description: string): End => {
      fabric.addDevice(
        { id: idOf(guid), kind: KINDS[type.toLowerCase()], description },
        line.place,
      );
      fabric.addLid(idOf(guid), lid);
      return endOf(guid, port);
    };
    const cabled = CABLED_PORT.exec(line.text);
    const free = cabled ? null : FREE_PORT.exec(line.text);
    if (cabled) {
      const [near, far] = [add(cabled.slice(1), cabled[9]), add(cabled.slice(5), cabled[10])];
      fabric.addCable(near, far, line.place);
    } else if (free) add(free.slice(1), free[5]);
    else if (!ASIDE.test(line.text)) throw unexpected(line, "a port");
  }
  return fabric.finish(titleOf(file));
}

/** One spelling of a GUID for both forms. A simulator's files have plain names instead. */
function idOf(name: string): string {
  const guid = /^(?:[SHR]-(?=.{16})|0x)([\da-f]{1,16})$/i.exec(name)?.[1];
  return guid === undefined ? name : `0x${guid.toLowerCase().padStart(16, "0")}`;
}

function endOf(name: string, port: string): End {
  return { id: idOf(name), port: String(Number(port)) };
}

function unexpected({ text, place }: Line, expected: string): FleetlensError {
  return new FleetlensError(
    `${quote(text)} is not ${expected} as ibnetdiscover writes it. Save its output again, unedited.`,
    place,
  );
}
