type Chunks = AsyncIterable<Uint8Array>;

export interface Peeked {
  readonly start: Uint8Array;
  /** All of the bytes, those of `start` included. */
  readonly chunks: Chunks;
  /** Lets go of the file or the connection, however much was read. */
  readonly close: () => Promise<unknown>;
}

/** Looks at the first bytes without using them up, since a pipe can be read only once. */
export async function peek(source: Chunks, length: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < length) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* whole(): Chunks {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { start, chunks: whole(), close: async () => iterator.return?.() };
}
