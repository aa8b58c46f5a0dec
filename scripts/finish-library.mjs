// What the library's build does after tsc.
import "./assemble.mjs";
import "./lazy-exports.mjs";

// The rehearsals need the steps above.
await import("./bundle-command.mjs");
// Last, since it ends the process.
await import("./compiler-bytecode.mjs");
