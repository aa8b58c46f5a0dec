// Assembles the library's WebAssembly, so that no binary is kept in the repository.
import { readFileSync, writeFileSync } from "node:fs";
import loadWabt from "wabt";
import { fromRoot } from "./shell.mjs";

const wabt = await loadWabt();
for (const name of [
  "io/measure/worker/kernels",
  "io/tables/scan",
  "io/tables/codes",
  "io/tables/numbers",
]) {
  const source = fromRoot("kernel-lib/src", `${name}.wat`);
  const module = wabt.parseWat(source, readFileSync(source, "utf8"));
  module.validate();
  writeFileSync(fromRoot("kernel-lib/dist", `${name}.wasm`), module.toBinary({}).buffer);
}
