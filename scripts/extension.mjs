import { renameSync, rmSync } from "node:fs";
import { fromRoot, node } from "./shell.mjs";

/** The builder empties lib/ first. dist/ is replaced only by a build that succeeded. */
export function buildExtension() {
  const built = node([
    "node_modules/@jupyter/builder/lib/build-labextension.js",
    "--core-package-file",
    "node_modules/@jupyterlab/core-meta/core.package.json",
    "lab-extension",
  ]);
  if (!built) return false;
  rmSync(fromRoot("lab-extension/dist"), { recursive: true, force: true });
  renameSync(fromRoot("lab-extension/lib"), fromRoot("lab-extension/dist"));
  return true;
}
