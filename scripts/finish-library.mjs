// What the library's build does after tsc.
import "./assemble.mjs";
import "./lazy-exports.mjs";

// Last, since it ends the process.
await import("./compiler-bytecode.mjs");
