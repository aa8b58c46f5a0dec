import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DEFLATE_LEVEL, type Deflater } from "../core/deflate";

/** Several times as fast as the one in JavaScript, which pages use. */
export const zlibDeflater: Deflater = {
  deflate: (bytes) => deflateRawSync(bytes, { level: DEFLATE_LEVEL }),
  // A small Buffer is a part of a shared pool, and readers take the whole of `buffer`.
  inflate: (deflated, size) =>
    new Uint8Array(inflateRawSync(deflated, { maxOutputLength: size || 1 })),
};
