// The scripts in this folder run before anything is installed, so they import only from Node.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const fromRoot = (...parts) => path.join(root, ...parts);

// By path, since tslab's older compiler can take over node_modules/.bin/tsc.
export const tsc = "node_modules/typescript/bin/tsc";
export const vitest = "node_modules/vitest/vitest.mjs";

export function fail(message) {
  console.error(`fleetlens: ${message}`);
  process.exit(2);
}

/** Runs a program at the project's root. Its output goes to standard error, as progress does. */
export function run(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

export const node = (args, options) => run(process.execPath, args, options);

/** Says which of the named outcomes are false, and sets the exit code. */
export function conclude(outcomes) {
  const failed = Object.keys(outcomes).filter((name) => !outcomes[name]);
  if (failed.length > 0) console.error(`\nFailed: ${failed.join(", ")}.`);
  process.exitCode = failed.length === 0 ? 0 : 1;
}

/** Preloads short-lived.cjs into the Node processes started from now on. Never for a benchmark. */
export function tuneNodeForTests() {
  const preload = `--require ${JSON.stringify(fromRoot("scripts/short-lived.cjs"))}`;
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} ${preload}`.trim();
}

export function npm(args) {
  const script = process.env.npm_execpath;
  if (script?.endsWith("npm-cli.js")) return node([script, ...args]);
  return run("npm", args, { shell: process.platform === "win32" });
}

export function installWithApt(packages) {
  const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  const apt = (...args) => run("apt-get", ["-qq", "--yes", ...args], options);
  return apt("update") && apt("install", "--no-install-recommends", ...packages);
}

/** Announces `work`, which returns whether it succeeded, and says how long it took. */
export function step(label, work) {
  console.error(`▸ ${label}`);
  const start = performance.now();
  const ok = work();
  console.error(
    `  ${ok ? "done" : "FAILED"} in ${((performance.now() - start) / 1000).toFixed(1)} s`,
  );
  return ok;
}
