type NumberArray = Uint8Array | Int32Array | Uint32Array | Float64Array;

export const FIRST_CAPACITY = 64;
/** Room that is not yet written to takes no memory, whereas each copy takes time. */
const GROWTH = 4;

/** A copy with twice the room. The half that is not yet written to takes no memory. */
export function doubled<T extends NumberArray>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(array.length * 2);
  larger.set(array);
  return larger;
}

/** The array itself if it has room for `length` numbers, or else a larger copy. */
export function withRoom<T extends NumberArray>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(
    Math.max(length, GROWTH * array.length),
  );
  larger.set(array);
  return larger;
}

/** A slice keeps the whole text that it was cut from alive; this copy does not. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
