import { fstatSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { FleetlensError, messageOf } from "../core/error";

const CHUNK_LENGTH = 1 << 16;

/** Writes to standard output as fast as it is read, so that a slow reader does not fill the memory. */
export async function writeOut(pieces: Iterable<string>): Promise<void> {
  await pipeline(Readable.from(inChunks(pieces)), process.stdout, { end: false });
}

/** Returns only once all of the text has been taken, and otherwise says why it was not. */
export async function writeOutSurely(text: string): Promise<void> {
  if (text === "") return;
  const { stdout } = process;
  try {
    // The stream does not notice when a full disk cuts its write short.
    if ("fd" in (stdout as object) && fstatSync(1).isFile()) return writeFileSync(1, text);
    await new Promise<void>((resolve, reject) => {
      stdout.once("error", reject).write(text, (error) => {
        if (error) return reject(error);
        stdout.off("error", reject);
        resolve();
      });
    });
  } catch (error) {
    throw new FleetlensError(`Standard output cannot be written (${messageOf(error)}).`);
  }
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
