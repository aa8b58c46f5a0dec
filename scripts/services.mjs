import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { installWithApt } from "./shell.mjs";

const POLICY = "/usr/sbin/policy-rc.d";

const bootLinks = (name) =>
  ["multi-user", "network-online"].map(
    (target) => `/etc/systemd/system/${target}.target.wants/${name}.service`,
  );

/** Left alone, these packages would listen on every interface, now and after each boot. */
export function installWithoutServices(packages) {
  const addsPolicy = !existsSync(POLICY);
  // A policy that is already there is the administrator's, so it stays.
  if (!addsPolicy && packages.some((name) => spawnSync(POLICY, [name, "start"]).status !== 101)) {
    console.error(`  ${POLICY} would let the services start. Install the packages yourself.`);
    return false;
  }
  const newServices = packages.filter((name) => !bootLinks(name).some(existsSync));
  if (addsPolicy) writeFileSync(POLICY, "#!/bin/sh\nexit 101\n", { mode: 0o755 });
  try {
    return installWithApt(packages);
  } finally {
    if (addsPolicy) rmSync(POLICY);
    for (const name of newServices) {
      spawnSync("update-rc.d", [name, "disable"]);
      for (const link of bootLinks(name)) rmSync(link, { force: true });
    }
  }
}
