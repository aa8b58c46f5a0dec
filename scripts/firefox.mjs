import { spawnSync } from "node:child_process";
import path from "node:path";
import { installWithApt, step } from "./shell.mjs";

const runs = (program) => spawnSync(program, ["--version"]).status === 0;

const hasMesa = () =>
  spawnSync("/sbin/ldconfig -p | grep -q libEGL_mesa", { shell: true }).status === 0;

/** The path of a Firefox on the PATH, if there is one. */
export function findFirefox() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return ["firefox-esr", "firefox"]
    .flatMap((name) => folders.map((folder) => path.resolve(folder, name)))
    .find(runs);
}

export function provideFirefox() {
  if (!(findFirefox() && hasMesa()) && process.getuid?.() === 0 && runs("apt-get")) {
    // Firefox has no WebGL of its own in software, so it takes Mesa's.
    const packages = ["firefox-esr", "libegl1", "libgl1", "libgles2", "libgl1-mesa-dri"];
    step("Installing Firefox with apt", () => installWithApt(packages));
  }
  const program = findFirefox();
  console.error(program ? `▸ Using ${program}` : "▸ The tests in Firefox cannot run without it.");
}
