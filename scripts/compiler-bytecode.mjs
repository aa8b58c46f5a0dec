// Compiles one cell, and saves the compiler's bytecode for the kernel to start from.
import { createRequire } from "node:module";
import { fromRoot } from "./shell.mjs";

const require = createRequire(fromRoot("kernel-lib/dist/kernel/main.js"));
const { compiler } = require("./compiler-code");
const { createRunner } = require("./set-up");

const cell = `import { basename } from "node:path";
const names: string[] = await Promise.all(["a/b"].map((file) => basename(file)));`;
const { failure } = await createRunner().run(cell, "In[1]");
if (failure) throw new Error(failure.traceback.join("\n"));
compiler.saveBytecode();
// The compiler watches files.
process.exit();
