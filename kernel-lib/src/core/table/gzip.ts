import { Gunzip } from "fflate";
import { FleetlensError, messageOf } from "../error";

/** A file's content, and its name for messages. */
export interface NamedBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** As the option `encoding` gave it. */
  readonly encoding?: string;
}

// Tables shrink up to about 50 times, and a bomb 1,000 times.
const LARGEST_EXPANSION = 200;
const HARMLESS_BYTES = 32e6;
const SLICE_BYTES = 1 << 13;

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

export function checkExpansion(
  file: string,
  packedBytes: number,
  unpackedBytes: number,
  remedy = "unpack it first",
): void {
  if (unpackedBytes <= Math.max(HARMLESS_BYTES, packedBytes * LARGEST_EXPANSION)) return;
  throw new FleetlensError(
    `The file unpacks to more than the limit of ${LARGEST_EXPANSION} times its size. ` +
      `If that is right, ${remedy}.`,
    { file },
  );
}

export function damagedGzip(file: string, error: unknown): FleetlensError {
  const cause = `The gzip file is damaged or cut short (${messageOf(error)}). Copy it again.`;
  return new FleetlensError(cause, { file });
}

/** Yields the bytes, unpacked piece by piece if they are gzip. */
export function* unpacked(file: string, bytes: Uint8Array): Iterable<Uint8Array> {
  if (!isGzip(bytes)) {
    yield bytes;
    return;
  }
  const pieces: Uint8Array[] = [];
  const gunzip = new Gunzip((piece) => pieces.push(piece));
  let total = 0;
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    const end = start + SLICE_BYTES;
    try {
      gunzip.push(bytes.subarray(start, end), end >= bytes.length);
    } catch (error) {
      throw damagedGzip(file, error);
    }
    for (const piece of pieces.splice(0)) {
      checkExpansion(file, end, (total += piece.length));
      yield piece;
    }
  }
}
