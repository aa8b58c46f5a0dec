// Loads the compiler with the bytecode that the build saved, so import this before the compiler.
import { join } from "node:path";
import { loadWithBytecode, type Loaded } from "./bytecode";

const PACKAGE = "@tslab/typescript-for-tslab";
const filename = require.resolve(PACKAGE);

export const compiler: Loaded = loadWithBytecode(
  filename,
  `node_modules/${PACKAGE}/lib/typescript.js`,
  join(__dirname, "compiler.bytecode"),
  // This takes half the memory and time, and the pinned version is ASCII but for four comments.
  "latin1",
);

const names = compiler.module.exports as object;
// Otherwise each `import * as ts` would copy its 2,000 names.
Object.assign(names, { __esModule: true, default: names });
require.cache[filename] = compiler.module;
