import { deflateSync, inflateSync } from "fflate";

export const DEFLATE_LEVEL = 4;

/** Raw deflate. Each implementation reads what any other wrote. */
export interface Deflater {
  deflate(bytes: Uint8Array): Uint8Array;
  /** Takes no more memory than `size`, so that false data cannot exhaust it. */
  inflate(deflated: Uint8Array, size: number): Uint8Array;
}

let current: Deflater = {
  deflate: (bytes) => deflateSync(bytes, { level: DEFLATE_LEVEL }),
  inflate: (deflated, size) => inflateSync(deflated, { out: new Uint8Array(size) }),
};

export function deflater(): Deflater {
  return current;
}

/** For a host that has a faster one than JavaScript's. */
export function provideDeflater(faster: Deflater): void {
  current = faster;
}
