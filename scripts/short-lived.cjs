// Preloaded into every Node process of a test run. These last seconds, and V8 would spend much of
// their processor time on optimising code that is about to end, on a core that other tests need.
const { setFlagsFromString } = require("node:v8");

setFlagsFromString("--max-inlined-bytecode-size-cumulative=200");
setFlagsFromString("--wasm-tiering-budget=50000000");
// A version of V8 that lacks this flag would say so on standard error.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=200000");
