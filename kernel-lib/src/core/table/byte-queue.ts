export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Bytes that arrive in pieces of one size and leave in pieces of another. */
export class ByteQueue {
  length = 0;
  private readonly pieces: Uint8Array[] = [];

  push(bytes: Uint8Array): void {
    this.pieces.push(bytes);
    this.length += bytes.length;
  }

  /** A copy of the first `count` bytes, which must be there. */
  peek(count: number): Uint8Array {
    const parts: Uint8Array[] = [];
    for (let index = 0, missing = count; missing > 0; index++) {
      parts.push(this.pieces[index].subarray(0, missing));
      missing -= this.pieces[index].length;
    }
    return joinBytes(parts);
  }

  take(count: number): Uint8Array {
    const taken = this.peek(count);
    this.length -= count;
    for (let left = count; left > 0;) {
      const [first] = this.pieces;
      if (first.length > left) this.pieces[0] = first.subarray(left);
      else this.pieces.shift();
      left -= first.length;
    }
    return taken;
  }

  isAllZero(): boolean {
    return this.pieces.every((piece) => piece.every((byte) => byte === 0));
  }
}
