import { spawnSync } from "node:child_process";
import { installWithApt, step } from "./shell.mjs";

/** Each Debian package, and a command that succeeds once it is installed. */
const PACKAGES = {
  mpich: "mpiexec.hydra --version",
  "libmpich-dev": "echo '#include <mpi.h>' | mpicc.mpich -E -",
  gcc: "gcc --version",
  iproute2: "ip -Version",
};

const succeeds = (command) => spawnSync(command, { shell: true, stdio: "ignore" }).status === 0;
const missing = () => Object.keys(PACKAGES).filter((name) => !succeeds(PACKAGES[name]));

/** Why the test bed in test/mpi-ring cannot be built here, if it cannot. */
export function mpiObstacle() {
  if (process.getuid?.() !== 0) return "It needs root.";
  if (!succeeds("unshare --net --mount --pid --fork true")) return "It needs Linux's namespaces.";
  const absent = missing();
  return absent.length > 0 ? `It needs ${absent.join(", ")}.` : undefined;
}

export function provideMpi() {
  if (process.getuid?.() === 0 && succeeds("apt-get --version") && missing().length > 0) {
    step("Installing MPICH and iproute2 with apt", () => installWithApt(missing()));
  }
  const obstacle = mpiObstacle();
  console.error(
    obstacle ? `▸ The test of an MPI job cannot run. ${obstacle}` : "▸ Using MPICH from the PATH",
  );
}
