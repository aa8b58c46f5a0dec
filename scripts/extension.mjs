import { renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fromRoot, node } from "./shell.mjs";

/** The builder empties lib/ first. dist/ is replaced only by a build that succeeded. */
export function buildExtension() {
  const built = node([
    "node_modules/@jupyter/builder/lib/build-labextension.js",
    "--core-package-file",
    "node_modules/@jupyterlab/core-meta/core.package.json",
    "lab-extension",
  ]);
  if (!built || !buildStandalone()) return false;
  rmSync(fromRoot("lab-extension/dist"), { recursive: true, force: true });
  renameSync(fromRoot("lab-extension/lib"), fromRoot("lab-extension/dist"));
  return true;
}

/** The same widgets for reports. A classic script, as file:// pages cannot load modules. */
function buildStandalone() {
  // Not imported above: this file is loaded before the dependencies are installed.
  const { buildSync } = createRequire(import.meta.url)("esbuild");
  try {
    buildSync({
      absWorkingDir: fromRoot("lab-extension"),
      entryPoints: ["src/standalone/main.ts", "src/standalone/main.css"],
      outdir: "lib/standalone",
      bundle: true,
      minify: true,
      target: "es2022",
    });
    return true;
  } catch {
    // esbuild has printed the errors.
    return false;
  }
}
