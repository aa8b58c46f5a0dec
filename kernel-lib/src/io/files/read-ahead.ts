import { open } from "node:fs/promises";

/** A new buffer for each chunk, as a stream takes, sets off a full garbage collection every 64 MB. */
export class BufferPool {
  private readonly lent = new WeakSet<ArrayBufferLike>();
  private readonly spare: ArrayBufferLike[] = [];

  constructor(private readonly size: number) {}

  take(): Buffer {
    const memory = this.spare.pop() ?? Buffer.allocUnsafeSlow(this.size).buffer;
    this.lent.add(memory);
    return Buffer.from(memory);
  }

  /** A chunk from elsewhere, such as one that was unpacked, is ignored. */
  giveBack({ buffer }: Uint8Array): void {
    if (this.lent.delete(buffer)) this.spare.push(buffer);
  }
}

/** Yields a file's chunks. Another thread reads each one while the one before is being used. */
export async function* readAhead(path: string, buffers: BufferPool): AsyncIterable<Uint8Array> {
  const file = await open(path);
  const read = (): Promise<Buffer> => {
    const chunk = file
      .read(buffers.take())
      .then(({ buffer, bytesRead }) => buffer.subarray(0, bytesRead));
    // It may fail before it is awaited, or after the reader has stopped.
    chunk.catch(() => undefined);
    return chunk;
  };
  try {
    for (let next = read(), chunk = await next; chunk.length > 0; chunk = await next) {
      next = read();
      yield chunk;
    }
  } finally {
    await file.close();
  }
}
