import { existsSync, readFileSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const SEAL_BYTES = 4;

export interface Loaded {
  readonly module: Module;
  /** Whether it started from the saved bytecode. */
  readonly usedBytecode: boolean;
  /** Saves the bytecode of each of its functions that has run so far. */
  readonly saveBytecode: () => void;
}

/**
 * Runs a large CommonJS file that has no `import()`, from the bytecode that the build saved if that
 * fits. The bytecode keeps `label` and gets packed, so that is no path of the building machine.
 */
export function loadWithBytecode(
  filename: string,
  label: string,
  bytecodeFile: string,
  encoding: BufferEncoding = "utf8",
): Loaded {
  const source = readFileSync(filename);
  const script = new Script(Module.wrap(source.toString(encoding)), {
    filename: label,
    cachedData: savedBytecode(bytecodeFile, source),
  });
  const module = Object.assign(new Module(filename), { filename, loaded: true });
  const load = script.runInThisContext() as (...scope: unknown[]) => void;
  load(module.exports, Module.createRequire(filename), module, filename, dirname(filename));
  return {
    module,
    usedBytecode: script.cachedDataRejected === false,
    saveBytecode() {
      const bytecode = script.createCachedData();
      writeFileSync(bytecodeFile, Buffer.concat([sealOf(source, bytecode), bytecode]));
    },
  };
}

function savedBytecode(file: string, source: Buffer): Buffer | undefined {
  if (!existsSync(file)) return undefined;
  const saved = readFileSync(file);
  const bytecode = saved.subarray(SEAL_BYTES);
  return sealOf(source, bytecode).equals(saved.subarray(0, SEAL_BYTES)) ? bytecode : undefined;
}

/**
 * V8 checks only its own version, which releases of Node share, and the length of the source. It
 * crashes on damaged bytecode.
 */
function sealOf(source: Buffer, bytecode: Buffer): Buffer {
  const parts = [process.version, process.platform, process.arch, source, bytecode];
  const seal = Buffer.alloc(SEAL_BYTES);
  seal.writeUInt32BE(parts.reduce((sum: number, part) => crc32(part, sum), 0));
  return seal;
}
