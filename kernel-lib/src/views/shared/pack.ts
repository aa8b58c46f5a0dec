import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import { FleetlensError } from "../../core/error";
import { damagedOutput } from "./validate";
import type { Packed } from "./view";

const MEGABYTE = 2 ** 20;
export const MOST_BYTES: number = 256 * MEGABYTE;

export function pack(value: unknown): Packed {
  const text = strToU8(JSON.stringify(value));
  if (text.length > MOST_BYTES) {
    throw new FleetlensError(
      `A view holds at most ${MOST_BYTES / MEGABYTE} MB of data. Show one cluster, or a shorter time.`,
    );
  }
  return { bytes: text.length, deflated: toBase64(deflateSync(text, { level: 4 })) };
}

export function unpack({ bytes, deflated }: Packed): unknown {
  if (bytes > MOST_BYTES) throw damagedOutput(`its data passes ${MOST_BYTES / MEGABYTE} MB`);
  try {
    // A buffer of the stated size, so that a false one cannot exhaust the memory.
    const text = inflateSync(fromBase64(deflated), { out: new Uint8Array(bytes) });
    return JSON.parse(strFromU8(text));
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
