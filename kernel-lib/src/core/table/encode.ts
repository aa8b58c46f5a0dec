import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { utf16fromStringLoose } from "@exodus/bytes/utf16.js";
import { FleetlensError, quote } from "../error";

/** Text in an encoding that `encodingNamed` names, with no byte order mark. */
export function encode(text: string, encoding: string, file: string): Uint8Array {
  if (encoding === "UTF-8") return new TextEncoder().encode(text);
  if (encoding === "UTF-16LE") return utf16fromStringLoose(text, "uint8-le");
  if (encoding === "UTF-16BE") return utf16fromStringLoose(text, "uint8-be");
  const isMultibyte = /^(?:Big5|EUC|GB|ISO-2022|Shift)/i.test(encoding);
  const create = isMultibyte ? createMultibyteEncoder : createSinglebyteEncoder;
  const toBytes = create(encoding.toLowerCase());
  for (const character of new Set(text)) {
    try {
      toBytes(character);
    } catch {
      const cause = `The file is in ${encoding}, which has no ${quote(character)}.`;
      const remedy = "Leave that character out, or save the file in UTF-8.";
      throw new FleetlensError(`${cause} ${remedy}`, { file });
    }
  }
  return toBytes(text);
}
