import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { isomorphicDecode } from "@exodus/bytes/encoding-lite.js";
import { FleetlensError } from "../error";
import { theOption } from "../options";

const SIGNATURES: readonly (readonly [start: string, format: string])[] = [
  ["PK\x03\x04", "a workbook or a zip archive"],
  ["\xd0\xcf\x11\xe0", "an Excel workbook"],
  ["PAR1", "a Parquet file"],
  ["%PDF", "a PDF document"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd"],
  ["\xfd7zXZ", "compressed with xz"],
  ["BZh9", "compressed with bzip2"],
  ["\x1f\x8b", "compressed twice"],
  ["\xff\xfe\0\0", "UTF-32 text"],
  ["\0\0\xfe\xff", "UTF-32 text"],
];

/** Says what a file is that was given for text. `given` is the option `encoding`. */
export function refuseOtherFormats(
  file: string,
  start: Uint8Array,
  encoding: string,
  given: string | undefined,
): void {
  const raw = isomorphicDecode(start);
  const format = SIGNATURES.find(([signature]) => raw.startsWith(signature))?.[1];
  if (format) throw new FleetlensError(`This is ${format}. Save it as CSV in UTF-8.`, { file });

  const text = new TextDecoder(encoding).decode(start);
  // One stray zero passes for UTF-16, but what comes of it has few Latin letters.
  const isGuess = raw.includes("\0") && given === undefined && !getBOMEncoding(start);
  const isGarbled = isGuess && 2 * text.replace(/[\u0100-\uffff]/g, "").length <= text.length;
  if (!isGarbled && !text.includes("\0")) return;
  const remedy = `Save it as CSV in UTF-8 or, if it is text, set ${theOption("encoding")}.`;
  throw new FleetlensError(`This is a binary file. ${remedy}`, { file });
}
