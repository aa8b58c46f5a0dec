import { labelToName } from "@exodus/bytes/encoding-browser.js";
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

// The detector goes by the structure of the bytes. Those that go by language take digits in
// UTF-16 for Chinese in the other byte order.
export function detectUtf16(start: Uint8Array): string | undefined {
  const found = detect(start, ["UTF16LE", "UTF16BE"]);
  return found ? found.replace("16", "-16") : undefined;
}

/** `line` has a character for each byte. A terminal's escapes would pass for ISO 2022. */
export function detectInLine(line: string): string {
  return detect(line.replaceAll("\x1b", " "), "UTF8") ? "UTF-8" : "Windows-1252";
}
