import { strFromU8, strToU8 } from "fflate";
import { deflater } from "../../core/deflate";
import { FleetlensError } from "../../core/error";
import { damagedOutput } from "./validate";
import type { Packed } from "./view";

const MEGABYTE = 2 ** 20;
export const MOST_BYTES: number = 256 * MEGABYTE;

export function pack(value: unknown): Packed {
  return packBytes(strToU8(JSON.stringify(value)));
}

export function packBytes(bytes: Uint8Array): Packed {
  if (bytes.length > MOST_BYTES) {
    throw new FleetlensError(
      `A view holds at most ${MOST_BYTES / MEGABYTE} MB of data. Show one cluster, or a shorter time.`,
    );
  }
  return { bytes: bytes.length, deflated: toBase64(deflater().deflate(bytes)) };
}

export function unpack(packed: Packed): unknown {
  return inflated(packed, (text): unknown => JSON.parse(strFromU8(text)));
}

export function unpackBytes(packed: Packed): Uint8Array {
  const bytes = inflated(packed, (whole) => whole);
  if (bytes.length !== packed.bytes) throw damagedOutput("its data is cut short");
  return bytes;
}

function inflated<Value>({ bytes, deflated }: Packed, read: (bytes: Uint8Array) => Value): Value {
  if (bytes > MOST_BYTES) throw damagedOutput(`its data passes ${MOST_BYTES / MEGABYTE} MB`);
  try {
    return read(deflater().inflate(fromBase64(deflated), bytes));
  } catch {
    throw damagedOutput("its data cannot be unpacked");
  }
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true));
}

export function fromBase64(text: string): Uint8Array {
  return strToU8(atob(text), true);
}

/** The first items whose JSON takes at most so many characters. It asks for no item past those. */
export function takeWithin<Item>(items: Iterable<Item>, characters: number): Item[] {
  const taken: Item[] = [];
  let left = characters;
  for (const item of items) {
    left -= JSON.stringify(item).length;
    if (left < 0) break;
    taken.push(item);
  }
  return taken;
}
