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

/** Says what a file is that was given for text. `start` has a character for each byte. */
export function refuseOtherFormats(file: string, start: string): void {
  const format = SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
  if (format) throw new FleetlensError(`This is ${format}. Save it as CSV in UTF-8.`, { file });
}

export function binaryFile(file: string): FleetlensError {
  const remedy = `Save it as CSV in UTF-8 or, if it is text, set ${theOption("encoding")}.`;
  return new FleetlensError(`This is a binary file. ${remedy}`, { file });
}
