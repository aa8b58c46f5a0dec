import { existsSync, readFileSync } from "node:fs";
import { fail, fromRoot, node, npm, step } from "./shell.mjs";

const packagesIn = (file) => JSON.parse(readFileSync(fromRoot(file), "utf8")).packages;

// npm writes this last, so an interrupted installation has none.
const INSTALLED = "node_modules/.package-lock.json";

function areCurrent() {
  if (!existsSync(fromRoot(INSTALLED))) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn("package-lock.json")).every(
    ([folder, { version, optional, devOptional }]) =>
      folder in installed
        ? installed[folder].version === version && existsSync(fromRoot(folder))
        : folder === "" || optional || devOptional,
  );
}

/** Installs what the lock file names, unless it is all there. */
export function provideDependencies() {
  if (areCurrent()) return;
  // Explicit, since the npm that started us hands down its own settings, such as --global.
  const flags = ["--include=dev", "--global=false", "--dry-run=false", `--prefix=${fromRoot()}`];
  const quiet = ["--no-audit", "--no-fund", "--loglevel=error"];
  const command = existsSync(fromRoot(INSTALLED)) ? ["install", "--no-save"] : ["ci"];
  const install = () =>
    npm([...command, "--ignore-scripts", ...flags, ...quiet]) &&
    // No dependency needs its install script, but ZeroMQ on a machine that it has no binary for.
    (node(["-e", 'require("zeromq")'], { stdio: "ignore" }) ||
      npm(["rebuild", "zeromq", ...flags]));
  if (!step("Installing the npm packages (about a minute)", install)) {
    fail("npm could not install the packages. Its reason is above; mend that, then try again.");
  }
}
