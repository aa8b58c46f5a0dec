import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

const CHUNK_LENGTH = 1 << 16;

/** Writes to standard output as fast as it is read, so that a slow reader does not fill the memory. */
export async function writeOut(pieces: Iterable<string>): Promise<void> {
  await pipeline(Readable.from(inChunks(pieces)), process.stdout, { end: false });
}

function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}
