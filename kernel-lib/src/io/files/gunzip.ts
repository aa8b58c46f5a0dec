import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { checkExpansion, damagedGzip, isGzip } from "../../core/table/gzip";
import { peek } from "./peek";

/** Yields the chunks, unpacked if they are gzip, whatever the file is called. */
export async function* gunzipped(
  file: string,
  chunks: AsyncIterable<Uint8Array>,
): AsyncIterable<Uint8Array> {
  const { start, chunks: whole, close } = await peek(chunks, 2);
  try {
    yield* isGzip(start) ? inflate(file, whole) : whole;
  } finally {
    await close();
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
    // Any other error comes from the source, or is an interruption.
    const isFromZlib = String((error as NodeJS.ErrnoException | undefined)?.code).startsWith("Z_");
    throw isFromZlib ? damagedGzip(file, error) : error;
  }
}
