import { existsSync, readdirSync, rmSync } from "node:fs";
import { fromRoot, node, tsc } from "./shell.mjs";

/** Types are not checked here: `npm test` does that, and starting is quicker without. */
export function buildLibrary() {
  if (!node([tsc, "--project", "kernel-lib", "--noCheck"])) return false;
  // tsc leaves the output of a deleted source behind, and it would be packed.
  for (const name of readdirSync(fromRoot("kernel-lib/dist"), { recursive: true })) {
    const stem = /^(.*)\.(js|d\.ts)$/.exec(name)?.[1];
    if (stem && !existsSync(fromRoot("kernel-lib/src", `${stem}.ts`))) {
      rmSync(fromRoot("kernel-lib/dist", name));
    }
  }
  return node([fromRoot("scripts/finish-library.mjs")]);
}
