import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import which from "which";
import { slurmObstacle } from "../../scripts/slurm.mjs";
import { cliScript } from "./cli-process";

/** For `skipIf(!hasSlurm)`. Under .ci/run it is always true, so that the tests fail instead. */
export const hasSlurm = Boolean(process.env.FLEETLENS_REQUIRE_SLURM) || !slurmObstacle();

const CLIENTS = ["sacct", "sbatch", "scancel", "scontrol", "sinfo", "squeue", "srun"];

/** The setting that gives a cluster accounting, which it otherwise lacks. */
export const ACCOUNTING = "AccountingStorageType=accounting_storage/slurmdbd";

export type TestSlurm = Awaited<ReturnType<typeof startSlurm>>;

/**
 * The cluster of slurm.sh, with `settings` added to its slurm.conf. It lasts
 * only while this process holds that script's input open.
 */
export async function startSlurm(settings: string[] = []) {
  const obstacle = slurmObstacle();
  if (obstacle) throw new Error(`Slurm cannot be started. ${obstacle}`);
  const folder = mkdtempSync(path.join(tmpdir(), "fleetlens-slurm-"));
  writeFileSync(path.join(folder, "more.conf"), settings.map((line) => `${line}\n`).join(""));
  const script = spawn(path.join(__dirname, "slurm.sh"), [folder], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(script, "exit");
  const stop = async () => {
    script.stdin.end();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  if (!(await Promise.race([once(script.stdout, "data"), exited.then(() => false)]))) {
    await stop();
    throw new Error("slurm.sh failed, for the cause that it printed.");
  }

  const [bin, callLog] = [path.join(folder, "bin"), path.join(folder, "calls")];
  const addProgram = (name: string, text: string) =>
    writeFileSync(path.join(bin, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const namespaces = `/proc/${script.pid}/ns`;
  // A job inherits the PATH, and is inside already.
  const onHead = `export SLURM_CONF=${folder}/slurm.conf
    [ -e /run/on ] || set -- nsenter --net=${namespaces}/net --mount=${namespaces}/mnt \\
      --uts=${namespaces}/uts --pid=${namespaces}/pid_for_children --wdns="$PWD" "$@"
    exec "$@"`;
  mkdirSync(bin);
  writeFileSync(callLog, "");
  for (const name of CLIENTS) {
    addProgram(name, `echo ${name} >> ${callLog}; set -- ${which.sync(name)} "$@"; ${onHead}`);
  }
  addProgram("on", `set -- /run/on "$@"; ${onHead}`);
  addProgram("fleetlens", `exec "${process.execPath}" "${cliScript}" "$@"`);
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}` };

  /** Runs a line of shell as on the login node, and gives what it prints. It must succeed. */
  async function sh(command: string, cwd = folder) {
    const options = { cwd, env: { ...process.env, ...env }, timeout: 200_000 };
    return (await promisify(execFile)("bash", ["-euc", command], options)).stdout.trimEnd();
  }

  return {
    /** With this, Slurm's commands reach the cluster. So do `fleetlens` and `on NODE COMMAND…`. */
    env,
    sh,
    /** The name of each Slurm command that has run so far. */
    calls: () => readFileSync(callLog, "utf8").split("\n").slice(0, -1),
    /** Starts a job that holds a CPU of each of these nodes until it is cancelled. Gives its id. */
    async occupy(hostlist: string) {
      const id = await sh(`sbatch --parsable -o /dev/null -w '${hostlist}' --wrap 'sleep 1000'`);
      await expect.poll(() => sh(`squeue -h -j ${id} -o %T`)).toBe("RUNNING");
      return id;
    },
    /** Ends every job and reservation, and brings every node back. */
    async reset() {
      await sh(`scancel --me
        for name in $(scontrol -o show reservation | grep -o '^ReservationName=[^ ]*'); do
          until scontrol delete $name; do sleep 0.1; done
        done
        for node in $(sinfo -hN -p batch -t drain,down -o %N); do
          scontrol update NodeName=$node State=RESUME
        done`);
      await expect.poll(() => sh("sinfo -h -p batch -n 'cn[1-4]' -o '%D %T'")).toBe("4 idle");
    },
    /** Ends every daemon and job, and with them their namespaces. */
    stop,
  };
}
