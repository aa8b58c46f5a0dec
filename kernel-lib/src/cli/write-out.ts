import { fstatSync, writeFileSync } from "node:fs";
import { open, unlink } from "node:fs/promises";
import path from "node:path";
import { FleetlensError, messageOf } from "../core/error";
import { isClosedPipe } from "./failure";

const CHUNK_LENGTH = 1 << 16;

type Pieces = Iterable<string>;
export type Print = (pieces: Pieces) => Promise<void> | void;

/**
 * The only way to standard output. It returns once all is written, and otherwise says why not. A
 * reader that leaves early, as `head` does, is no fault, and does not change the exit status.
 */
export async function writeOut(pieces: Pieces): Promise<void> {
  await untilReaderLeaves(inChunks(pieces));
}

/** For what cannot be had again, such as news, a reader that has left is a fault too. */
export async function writeOutSurely(text: string): Promise<void> {
  await writeChunk(text).catch((error: unknown) => {
    throw cannotWrite(error);
  });
}

/** Prints nothing unless `work` succeeds. Until then the text waits in a file, to spare the memory. */
export async function writeOutAtEnd(work: (print: Print) => Promise<void>): Promise<void> {
  const { withScratchFolder } = await import("../io/files/scratch.js");
  const { explainRefusal } = await import("../io/files/write.js");
  await withScratchFolder(async (folder) => {
    const file = path.join(folder, "output");
    const remedy = "The output waits there until it is whole. Set TMPDIR to a folder with room.";
    const handle = await open(file, "w+");
    try {
      // With no name, it is freed even if the command is killed.
      await unlink(file);
      await work((pieces) => {
        for (const chunk of inChunks(pieces))
          explainRefusal(remedy, () => writeFileSync(handle.fd, chunk), file);
      });
      await untilReaderLeaves(handle.createReadStream({ encoding: "utf8", start: 0 }));
    } finally {
      await handle.close();
    }
  });
}

async function untilReaderLeaves(chunks: Pieces | AsyncIterable<string>): Promise<void> {
  for await (const chunk of chunks) {
    try {
      await writeChunk(chunk);
    } catch (error) {
      if (isClosedPipe(error)) return;
      throw cannotWrite(error);
    }
  }
}

/** Waits until the chunk is taken, so that a slow reader does not fill the memory. */
async function writeChunk(chunk: string): Promise<void> {
  if (chunk === "") return;
  const { stdout } = process;
  // The stream does not notice when a full disk cuts its write short.
  if ("fd" in (stdout as object) && fstatSync(1).isFile()) return writeFileSync(1, chunk);
  await new Promise<void>((resolve, reject) => {
    stdout.once("error", reject).write(chunk, (error) => {
      if (error) return reject(error);
      stdout.off("error", reject);
      resolve();
    });
  });
}

function cannotWrite(error: unknown): FleetlensError {
  const cause = `Standard output cannot be written (${messageOf(error)})`;
  return new FleetlensError(`${cause}, so the output is not whole.`);
}

function* inChunks(pieces: Pieces): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}
