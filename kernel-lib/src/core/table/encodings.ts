import { getBOMEncoding, labelToName } from "@exodus/bytes/encoding-browser.js";
import { detect } from "encoding-japanese";
import { badOption } from "../options";

/** What a file may be in without the option `encoding`. */
export const DETECTED_ENCODINGS: readonly string[] = [
  "UTF-8",
  "Windows-1252",
  "UTF-16LE",
  "UTF-16BE",
];

/** The usual name of an encoding that is given as "latin1" or "cp1250", say. */
export function encodingNamed(label: unknown): string | undefined {
  if (label === undefined) return undefined;
  const name = typeof label === "string" && labelToName(label);
  if (name && name !== "replacement") return name.replace(/^windows/, "Windows");
  throw badOption("encoding", label, 'a name such as "utf-8", "utf-16le" or "windows-1252"');
}

// This detector goes by the structure of the bytes. Those that go by language take a table of
// digits in UTF-16 for Chinese in the other byte order.

export const START_BYTES = 64;

/** By the byte order mark, the option, or the first bytes if they are UTF-16. */
export function encodingAtStart(bytes: Uint8Array, given: string | undefined): string | undefined {
  const wide = detect(bytes.subarray(0, START_BYTES), ["UTF16LE", "UTF16BE"]);
  return encodingNamed(
    getBOMEncoding(bytes) ?? given ?? (wide ? wide.replace("16", "-16") : undefined),
  );
}

/** By the first line that is not ASCII. */
export function encodingOfAccents(bytes: Uint8Array): string {
  const rest = bytes.subarray(bytes.findIndex((byte) => byte >= 0x80));
  // An escape ends it too, since the detector takes that for ISO 2022.
  const end = rest.findIndex((byte) => byte === 0x0a || byte === 0x1b);
  return detect(end < 0 ? rest : rest.subarray(0, end), "UTF8") ? "UTF-8" : "Windows-1252";
}
