import { createReadStream, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { FleetlensError, messageOf, quote } from "../../core/error";
import { BufferPool, readAhead } from "./read-ahead";

/** Bytes to be read, and a name for them that is safe to show. */
export interface ByteSource {
  readonly name: string;
  readonly chunks: AsyncIterable<Uint8Array>;
  /** Of a regular file, which can be read again: its full path and its size. */
  readonly file?: { readonly path: string; readonly size: number };
  /** Hands back a chunk that is no longer needed, whose memory the next one may then take. */
  readonly recycle?: (chunk: Uint8Array) => void;
}

export const STANDARD_INPUT = "-";
const [SMALL_CHUNK, LARGE_CHUNK] = [1 << 13, 1 << 20];

export function openFile(location: string | URL): ByteSource {
  if (location === STANDARD_INPUT) return { name: "standard input", chunks: readStandardInput() };
  const name = pathOf(location);
  const file = regularFile(resolvePath(name));
  if (!file && name.includes("\n")) {
    throw new FleetlensError(`${quote(name)} is not a path. Give a file's name, not its content.`);
  }
  const buffers = new BufferPool(LARGE_CHUNK);
  const chunks = readChunks(name, buffers, file?.size);
  return { name, chunks, file, recycle: (chunk) => buffers.giveBack(chunk) };
}

function regularFile(file: string): ByteSource["file"] {
  try {
    const stats = statSync(file);
    return stats.isFile() ? { path: file, size: stats.size } : undefined;
  } catch {
    // Reading it explains the fault.
    return undefined;
  }
}

async function* readStandardInput(): AsyncIterable<Uint8Array> {
  const { stdin } = process;
  if (stdin.readableEnded || stdin.destroyed) {
    throw new FleetlensError('Standard input can be read only once. Give "-" for one file only.');
  }
  yield* stdin;
}

export function pathOf(location: string | URL): string {
  if (typeof location === "string" && !/^file:/i.test(location)) return location;
  try {
    return fileURLToPath(location);
  } catch (error) {
    throw new FleetlensError(`The file URL cannot be used: ${messageOf(error)}.`);
  }
}

/** A notebook has no shell to expand the tilde. */
export function resolvePath(file: string): string {
  return path.resolve(file.replace(/^~(?=\/)/, homedir));
}

async function* readChunks(
  file: string,
  buffers: BufferPool,
  size?: number,
): AsyncIterable<Uint8Array> {
  const resolved = resolvePath(file);
  try {
    // Each read takes a buffer of this size, however little there is.
    const highWaterMark = size !== undefined && size < SMALL_CHUNK ? SMALL_CHUNK : LARGE_CHUNK;
    const isLarge = size !== undefined && size > LARGE_CHUNK;
    yield* isLarge ? readAhead(resolved, buffers) : createReadStream(resolved, { highWaterMark });
  } catch (error) {
    throw new FleetlensError(explain(error as NodeJS.ErrnoException, file, resolved), { file });
  }
}

function explain(error: NodeJS.ErrnoException, file: string, resolved: string): string {
  switch (error.code) {
    case "ENOENT":
    case "ENOTDIR":
      return `There is no such file${resolved === file ? "" : ` (looked for ${resolved})`}.`;
    case "EISDIR":
      return "This is a folder. Name the files in it.";
    case "EACCES":
    case "EPERM":
      return "You have no permission to read this file.";
    default:
      return `The file cannot be read: ${error.message}.`;
  }
}
