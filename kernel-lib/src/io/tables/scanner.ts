import { readFileSync } from "node:fs";
import path from "node:path";
import type { Scanner } from "../../core/table/plain-lines";

/** Node has these, but only the DOM's types declare them. */
declare const WebAssembly: {
  Memory: new (size: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: { scan: Scan } };
};
type Scan = (from: number, separator: number, width: number, out: number) => number;

const PAGE = 1 << 16;
/** Few enough for the text and its cells to stay in the processor's cache. */
const TEXT_PAGES = 2;
const CODE = path.join(__dirname, "../../../dist/io/tables/scan.wasm");

let shared: { readonly scanner?: Scanner } | undefined;

/** Undefined where WebAssembly cannot run, as under a login node's `ulimit -v`. */
export function scanner(): Scanner | undefined {
  shared ??= { scanner: start(readFileSync(CODE)) };
  return shared.scanner;
}

function start(code: Uint8Array): Scanner | undefined {
  // The text, a page for the scan to run into, and four bytes for each that may end a cell.
  const pages = 5 * TEXT_PAGES + 2;
  const out = (TEXT_PAGES + 1) * PAGE;
  try {
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    const { scan } = new WebAssembly.Instance(new WebAssembly.Module(code), { host: { memory } })
      .exports;
    return {
      capacity: TEXT_PAGES * PAGE,
      bytes: new Uint8Array(memory.buffer, 0, out),
      ends: new Int32Array(memory.buffer, out),
      scan: (separator, width) => scan(0, separator, width, out + 4),
    };
  } catch {
    return undefined;
  }
}
