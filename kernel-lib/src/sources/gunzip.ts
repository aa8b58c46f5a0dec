import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { FleetlensError } from "../support/error";
import { checkExpansion, damagedGzip, isGzip } from "../table/gzip";

/** Yields the chunks, unpacked if they are gzip, whatever the file is called. */
export async function* gunzipped(
  file: string,
  chunks: AsyncIterable<Uint8Array>,
): AsyncIterable<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  try {
    let start = Buffer.alloc(0);
    while (start.length < 2) {
      const next = await iterator.next();
      if (next.done) break;
      start = Buffer.concat([start, next.value]);
    }
    const whole = (async function* (): AsyncIterable<Uint8Array> {
      yield start;
      yield* { [Symbol.asyncIterator]: () => iterator };
    })();
    yield* isGzip(start) ? inflate(file, whole) : whole;
  } finally {
    await iterator.return?.();
  }
}

async function* inflate(
  file: string,
  chunks: AsyncIterable<Uint8Array>,
): AsyncIterable<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: 1 << 16 });
  // A failure anywhere in the pipeline comes out of the loop below.
  pipeline(Readable.from(chunks, { objectMode: false }), gunzip, () => undefined);
  let total = 0;
  try {
    for await (const piece of gunzip as AsyncIterable<Uint8Array>) {
      checkExpansion(file, gunzip.bytesWritten, (total += piece.length));
      yield piece;
    }
  } catch (error) {
    throw error instanceof FleetlensError ? error : damagedGzip(file, error);
  }
}
