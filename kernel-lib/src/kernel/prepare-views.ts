import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DEFLATE_LEVEL, provideDeflater } from "../core/deflate";
import { log } from "./log";

/** Holds the rasteriser's compiled code once the thread that rehearsed it has ended. */
const kept: unknown[] = [];

/** Shortens the wait for a view. Every view looks the same without it. */
export function prepareViews(): void {
  provideDeflater({
    deflate: (bytes) => deflateRawSync(bytes, { level: DEFLATE_LEVEL }),
    inflate(deflated, size) {
      const bytes = inflateRawSync(deflated, { maxOutputLength: size || 1 });
      // A small Buffer is a part of a shared pool, and readers take the whole of `buffer`.
      return new Uint8Array(bytes);
    },
  });
  new Worker(join(__dirname, "../io/rehearsal.js"))
    .on("message", (compiled) => kept.push(compiled))
    .on("error", (error) => log(`The first picture will be slow: ${String(error)}`))
    .unref();
}
