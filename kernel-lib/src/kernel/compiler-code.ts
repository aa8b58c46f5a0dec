// Loads the compiler with the bytecode that the build saved, so import this before the compiler.
// V8 ignores bytecode from another version of Node, and then compiles the source as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

const BYTECODE = join(__dirname, "compiler.bytecode");

const filename = require.resolve("@tslab/typescript-for-tslab");
const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });

const compiler = Object.assign(new Module(filename), { filename, loaded: true });
const load = script.runInThisContext() as (...scope: unknown[]) => void;
load(compiler.exports, Module.createRequire(filename), compiler, filename, dirname(filename));
// Otherwise each `import * as ts` would copy its 2,000 names.
Object.assign(compiler.exports as object, {
  __esModule: true,
  default: compiler.exports as object,
});
require.cache[filename] = compiler;

/** Saves the bytecode of every function of the compiler that has run so far. */
export function saveBytecode(): void {
  writeFileSync(BYTECODE, script.createCachedData());
}
