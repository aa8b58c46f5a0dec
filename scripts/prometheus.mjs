import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { installWithApt, step } from "./shell.mjs";

/** Debian's name of each program, and the name that its makers give it. */
const PACKAGES = {
  prometheus: "prometheus",
  "prometheus-node-exporter": "node_exporter",
  "prometheus-alertmanager": "alertmanager",
};
const POLICY = "/usr/sbin/policy-rc.d";

const bootLink = (name) => `/etc/systemd/system/multi-user.target.wants/${name}.service`;

const runs = (program) => spawnSync(program, ["--version"]).status === 0;
const missing = () => Object.keys(PACKAGES).filter((name) => !runs(name) && !runs(PACKAGES[name]));

/** Left alone, these packages would listen on every interface, now and after each boot. */
function installWithoutServices(packages) {
  const addsPolicy = !existsSync(POLICY);
  // A policy that is already there is the administrator's, so it stays.
  if (!addsPolicy && packages.some((name) => spawnSync(POLICY, [name, "start"]).status !== 101)) {
    console.error(`  ${POLICY} would let the services start. Install the packages yourself.`);
    return false;
  }
  const newServices = packages.filter((name) => !existsSync(bootLink(name)));
  if (addsPolicy) writeFileSync(POLICY, "#!/bin/sh\nexit 101\n", { mode: 0o755 });
  try {
    return installWithApt(packages);
  } finally {
    if (addsPolicy) rmSync(POLICY);
    for (const name of newServices) {
      spawnSync("update-rc.d", [name, "disable"]);
      rmSync(bootLink(name), { force: true });
    }
  }
}

export function providePrometheus() {
  if (missing().length > 0 && process.getuid?.() === 0 && runs("apt-get")) {
    step("Installing Prometheus with apt", () => installWithoutServices(missing()));
  }
  const absent = missing();
  console.error(
    absent.length === 0
      ? "▸ Using Prometheus, node_exporter and Alertmanager from the PATH"
      : `▸ Not on the PATH: ${absent.join(", ")}. The tests that need them cannot run.`,
  );
}
