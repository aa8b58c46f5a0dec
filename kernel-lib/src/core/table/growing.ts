export type NumberArray = Uint8Array | Uint32Array | Float64Array;

export const FIRST_CAPACITY = 64;

/** A copy with more room. The part that is not yet written to takes no memory. */
export function enlarged<T extends NumberArray>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

export function doubled<T extends NumberArray>(array: T): T {
  return enlarged(array, array.length * 2);
}

/** V8 copies a shorter part of a text anyway. */
const SHORTEST_SLICE = 13;

/** A slice keeps the whole text that it was cut from alive; this copy does not. */
export function detached(text: string): string {
  return text.length < SHORTEST_SLICE ? text : ` ${text}`.slice(1);
}
