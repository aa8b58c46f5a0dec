import { FleetlensError, quote } from "../error";
import { fromWindows1252 } from "./decode";

const WINDOWS_1252 = Array.from({ length: 256 }, (_, byte) => fromWindows1252(byte));

/** Text in one of the encodings that `ChunkDecoder` names, with no byte order mark. */
export function encode(text: string, encoding: string, file: string): Uint8Array {
  if (encoding === "UTF-8") return new TextEncoder().encode(text);
  if (encoding === "Windows-1252") return Uint8Array.from(text, (one) => toWindows1252(one, file));
  const view = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) {
    view.setUint16(2 * at, text.charCodeAt(at), encoding === "UTF-16LE");
  }
  return new Uint8Array(view.buffer);
}

function toWindows1252(character: string, file: string): number {
  const byte = WINDOWS_1252.indexOf(character);
  if (byte >= 0) return byte;
  throw new FleetlensError(
    `The file is in Windows-1252, which has no ${quote(character)}. ` +
      "Leave that character out, or save the file in UTF-8.",
    { file },
  );
}
