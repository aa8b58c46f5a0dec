import type { Place } from "../../../core/error";
import { rateNamed, type LinkRate } from "../rate";
import type { PortState } from "../survey";
import type { Line } from "./text-file";

export interface Address {
  readonly guid?: string;
  /** Only `--line` gives the GUIDs of far ends. Otherwise a LID and a description name them. */
  readonly isNamedByGuid: boolean;
  readonly description: string;
  readonly lid: number;
  readonly port: number;
}

export interface PortLine {
  readonly near: Address;
  readonly far?: Address;
  readonly rate?: LinkRate;
  /** Absent for a port that is active, or empty. */
  readonly state?: PortState;
  readonly place: Place;
}

/** `12 8[  ]`: a LID, a port, and the port's number on a chassis. */
const PORT = String.raw`(\d+) +(\d+)\[ *\d*\]`;
const GUID = String.raw`(?:(0x[\da-f]+) +)?`;
const NEAR = new RegExp(String.raw`^${GUID}(?:"(.{0,256})" +)?${PORT} +==\(`);
/** `4X 25.78125 Gbps Active/  LinkUp)==>`. A port that is down has no rate, and `-p` adds settings. */
const LINK = /^(.{0,64}?)(\w+)\/ *([\w ]+)\)(?: \(HOQ[^)]*\))?==> */;
/** What follows the description, such as `(Could be 12X)`, compares with what the ports claim to support. */
const FAR = new RegExp(String.raw`^${GUID}${PORT} "(.*)"(?: \(.*\))?$`);
const NO_FAR = /^(?:\[ *\] "" \( *\)|"Port not available")$/;

/**
 * By the lane's signalling rate. A version that is older than the hardware prints the port's code
 * for a width or speed that it has no name for.
 */
const SPEEDS: readonly (readonly [RegExp, string])[] = [
  [/FDR10/, "FDR10"],
  [/^2\.5 /, "SDR"],
  [/^5(?:\.0)? /, "DDR"],
  [/^10(?:\.0)? /, "QDR"],
  [/^14\./, "FDR"],
  [/^25\./, "EDR"],
  [/^53\.|^undefined \(4\)/, "HDR"],
  [/^106\.|^undefined \(8\)/, "NDR"],
  [/^212\./, "XDR"],
];

/** `description` is that of the heading above, which `--line` has none of. */
export function portLineOf({ text, place }: Line, description?: string): PortLine | undefined {
  const near = NEAR.exec(text);
  const link = near && LINK.exec(text.slice(near[0].length));
  if (!near || !link) return undefined;
  const rest = text.slice(near[0].length + link[0].length);
  const [far, own] = [FAR.exec(rest), near.at(2)];
  if ((!far && !NO_FAR.test(rest)) || (own === undefined) === (description === undefined))
    return undefined;
  const isNamedByGuid = own !== undefined;
  const addressOf = (guid: string | undefined, name = "", lid: string, port: string): Address => ({
    guid,
    isNamedByGuid,
    description: name.trim(),
    lid: Number(lid),
    port: Number(port),
  });
  const isDown = link[2] === "Down";
  return {
    near: addressOf(near.at(1), own ?? description, near[3], near[4]),
    far: far ? addressOf(far.at(1), far[4], far[2], far[3]) : undefined,
    rate: isDown ? undefined : rateOf(link[1].trim()),
    state: isDown ? downState(link[3]) : upState(link[2], far !== null),
    place,
  };
}

function rateOf(text: string): LinkRate | undefined {
  const [, width = "2", speed = ""] = /^(?:(\d+)X|undefined \(16\)) +(.*)/i.exec(text) ?? [];
  return rateNamed(`${width}x${SPEEDS.find(([pattern]) => pattern.test(speed))?.[1] ?? ""}`);
}

function downState(physical: string): PortState | undefined {
  if (physical === "Disabled") return "disabled";
  return /Training|Recovery/.test(physical) ? "training" : undefined;
}

function upState(logical: string, hasFarEnd: boolean): PortState | undefined {
  if (!hasFarEnd) return "unanswered";
  return logical === "Active" ? undefined : "inactive";
}
