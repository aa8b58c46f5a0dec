import { readFileSync } from "node:fs";
import path from "node:path";
import { EXACT_POWERS, Shape } from "../../core/table/numbers";
import type { Scanner } from "../../core/table/plain-lines";

/** Node has these, but only the DOM's types declare them. */
declare const WebAssembly: {
  Memory: new (size: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Record<string, Routine> };
};
type Routine = (...numbers: number[]) => number;

const PAGE = 1 << 16;
/** Little enough for a text and its cells to stay in the processor's cache. */
const CAPACITY = 2 * PAGE;

// The memory holds the text, and then these. Any byte may end a cell or a line.
const ENDS = CAPACITY + PAGE;
const CODES = ENDS + 4 * CAPACITY + PAGE;
const VALUES = CODES + 4 * CAPACITY;
const SHAPES = VALUES + 8 * CAPACITY;
const POWERS = SHAPES + CAPACITY;
const TABLE = POWERS + PAGE;
const PAGES = (TABLE + (4 << 17) + (64 << 16)) / PAGE;

let shared: { readonly scanner?: Scanner } | undefined;

/** Undefined where WebAssembly cannot run, as under a login node's `ulimit -v`. */
export function scanner(): Scanner | undefined {
  if (shared) return shared.scanner;
  const code = ["scan", "codes", "numbers"].map((name) =>
    readFileSync(path.join(__dirname, `../../../dist/io/tables/${name}.wasm`)),
  );
  try {
    shared = { scanner: start(code) };
  } catch {
    shared = {};
  }
  return shared.scanner;
}

function start(code: readonly Uint8Array[]): Scanner {
  const memory = new WebAssembly.Memory({ initial: PAGES, maximum: PAGES });
  let codeOfLine: ((line: number) => number) | undefined;
  const host = {
    memory,
    table: TABLE,
    powers: POWERS,
    codeOf: (line: number) => codeOfLine?.(line),
  };
  const [{ scan }, { encode }, { readNumbers }] = code.map(
    (one) => new WebAssembly.Instance(new WebAssembly.Module(one), { host, shape: Shape }).exports,
  );
  const bytes = Buffer.from(memory.buffer, 0, ENDS);
  const codes = new Uint32Array(memory.buffer, CODES, CAPACITY);
  const values = new Float64Array(memory.buffer, VALUES, CAPACITY);
  const shapes = new Uint8Array(memory.buffer, SHAPES, CAPACITY);
  new Float64Array(memory.buffer, POWERS).set(EXACT_POWERS);
  const owners = new WeakMap<object, number>();
  let lastOwner = 0;
  return {
    capacity: CAPACITY,
    bytes,
    ends: new Int32Array(memory.buffer, ENDS, (CODES - ENDS) / 4),
    text: (from, to) => bytes.toString("latin1", from, to),
    scan: (separator, width) => scan(0, separator, width, ENDS + 4),
    numbers({ width, count }, column) {
      readNumbers(ENDS + 4 * column, 4 * width, count, VALUES, SHAPES);
      return { values, shapes };
    },
    encode({ width, count }, column, dictionary, codeOf) {
      if (!owners.has(dictionary)) owners.set(dictionary, ++lastOwner);
      codeOfLine = codeOf;
      encode(ENDS + 4 * column, 4 * width, count, owners.get(dictionary) ?? 0, CODES);
      codeOfLine = undefined;
      return codes.subarray(0, count);
    },
  };
}
