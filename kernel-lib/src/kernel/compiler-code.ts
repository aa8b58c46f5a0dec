// Loads the compiler with the bytecode that the build saved, so import this before the compiler.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const PACKAGE = "@tslab/typescript-for-tslab";
const BYTECODE = join(__dirname, "compiler.bytecode");
const SEAL_BYTES = 4;

const filename = require.resolve(PACKAGE);
const source = readFileSync(filename);
const script = new Script(Module.wrap(source.toString()), {
  // The bytecode keeps this name and gets packed, so it is no path of the machine that built it.
  filename: `node_modules/${PACKAGE}/lib/typescript.js`,
  cachedData: savedBytecode(),
});

const compiler = Object.assign(new Module(filename), { filename, loaded: true });
const load = script.runInThisContext() as (...scope: unknown[]) => void;
load(compiler.exports, Module.createRequire(filename), compiler, filename, dirname(filename));
// Otherwise each `import * as ts` would copy its 2,000 names.
Object.assign(compiler.exports as object, {
  __esModule: true,
  default: compiler.exports as object,
});
require.cache[filename] = compiler;

/** Whether the compiler started from the saved bytecode. */
export const usedBytecode: boolean = script.cachedDataRejected === false;

/** Saves the bytecode of every function of the compiler that has run so far. */
export function saveBytecode(): void {
  const bytecode = script.createCachedData();
  writeFileSync(BYTECODE, Buffer.concat([sealOf(bytecode), bytecode]));
}

function savedBytecode(): Buffer | undefined {
  if (!existsSync(BYTECODE)) return undefined;
  const saved = readFileSync(BYTECODE);
  const bytecode = saved.subarray(SEAL_BYTES);
  return sealOf(bytecode).equals(saved.subarray(0, SEAL_BYTES)) ? bytecode : undefined;
}

/**
 * V8 checks only its own version, which releases of Node share, and the length of the source. It
 * crashes on damaged bytecode.
 */
function sealOf(bytecode: Buffer): Buffer {
  const parts = [process.version, process.platform, process.arch, source, bytecode];
  const seal = Buffer.alloc(SEAL_BYTES);
  seal.writeUInt32BE(parts.reduce((sum: number, part) => crc32(part, sum), 0));
  return seal;
}
