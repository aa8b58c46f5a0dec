type NumberArray = Uint8Array | Uint32Array | Float64Array;

export const FIRST_CAPACITY = 64;

/** A copy with twice the room. The half that is not yet written to takes no memory. */
export function doubled<T extends NumberArray>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(array.length * 2);
  larger.set(array);
  return larger;
}

/** A slice keeps the whole text that it was cut from alive; this copy does not. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
