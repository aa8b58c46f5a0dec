import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { isomorphicDecode } from "@exodus/bytes/encoding-lite.js";
import { FleetlensError } from "../error";
import { theOption } from "../options";
import { START_BYTES } from "./encodings";

const SIGNATURES: readonly (readonly [start: string, format: string])[] = [
  ["PK\x03\x04", "a workbook or a zip archive"],
  ["\xd0\xcf\x11\xe0", "an Excel workbook"],
  ["PAR1", "a Parquet file"],
  ["%PDF", "a PDF document"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd"],
  ["\xfd7zXZ", "compressed with xz"],
  ["BZh9", "compressed with bzip2"],
  ["7z\xbc\xaf", "a 7-Zip archive"],
  ["Rar!\x1a", "a RAR archive"],
  ["SQLite format 3\0", "an SQLite database"],
  ["\x89HDF", "an HDF5 file"],
  ["ARROW1\0", "an Arrow or Feather file"],
  ["\x93NUMPY", "a NumPy array"],
  ["\x80\x04\x95", "a Python pickle"],
  ["\x80\x05\x95", "a Python pickle"],
  ["\x89PNG", "a picture"],
  ["\xff\xd8\xff", "a picture"],
  ["\x1f\x8b", "compressed twice"],
  ["\xff\xfe\0\0", "UTF-32 text"],
  ["\0\0\xfe\xff", "UTF-32 text"],
];

const TAR_MARK_AT = 257;
const UNPACK = "Unpack it, and give the files or their folder.";

/** Says what a file is that was given for text. `given` is the option `encoding`. */
export function refuseOtherFormats(
  file: string,
  bytes: Uint8Array,
  encoding: string,
  given: string | undefined,
): void {
  const start = bytes.subarray(0, START_BYTES);
  const isTar = isomorphicDecode(bytes.subarray(TAR_MARK_AT, TAR_MARK_AT + 5)) === "ustar";
  const raw = isomorphicDecode(start);
  const format =
    SIGNATURES.find(([signature]) => raw.startsWith(signature))?.[1] ??
    (isTar && raw.includes("\0") ? "a tar archive" : undefined);
  if (format) {
    const remedy = /^compressed|^a \S+ archive/.test(format) ? UNPACK : "Save it as CSV in UTF-8.";
    throw new FleetlensError(`This is ${format}. ${remedy}`, { file });
  }

  const text = new TextDecoder(encoding).decode(start);
  // One stray zero passes for UTF-16, but what comes of it has few Latin letters.
  const isGuess = raw.includes("\0") && given === undefined && !getBOMEncoding(start);
  const isGarbled = isGuess && 2 * text.replace(/[\u0100-\uffff]/g, "").length <= text.length;
  if (!isGarbled && !text.includes("\0")) return;
  const remedy = `Save it as CSV in UTF-8 or, if it is text, set ${theOption("encoding")}.`;
  throw new FleetlensError(`This is a binary file. ${remedy}`, { file });
}
