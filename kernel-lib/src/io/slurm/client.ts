import { FleetlensError } from "../../core/error";

/** What one of Slurm's commands said when it failed. */
export class SlurmRefusal extends FleetlensError {
  constructor(
    program: string,
    readonly reason: string,
  ) {
    super(`${program} failed: ${reason}`);
  }
}

export class NoSlurm extends FleetlensError {
  constructor(program: string) {
    super(`There is no ${program} on the PATH. Run this on a login node of a Slurm cluster.`);
  }
}

/** Runs one of Slurm's commands without a shell, and gives what it prints. */
export type SlurmClient = (
  program: string,
  args: readonly string[],
  options?: {
    readonly input?: string;
    readonly signal?: AbortSignal;
    readonly env?: NodeJS.ProcessEnv;
  },
) => Promise<string>;

// sbatch itself tries again for two minutes while the controller's queue is full.
const TIMEOUT_MILLISECONDS = 180_000;

export const slurmClient: SlurmClient = async (program, args, { input = "", signal, env } = {}) => {
  const { execa } = await import("execa");
  const { failed, code, stdout, stderr, timedOut } = await execa(program, args, {
    input,
    env: { ...cleanEnvironment(process.env), ...env },
    extendEnv: false,
    cancelSignal: signal,
    timeout: TIMEOUT_MILLISECONDS,
    reject: false,
  });
  if (!failed) return stdout;
  if (code === "ENOENT") throw new NoSlurm(program);
  throw new SlurmRefusal(program, timedOut ? "It timed out." : reasonIn(stderr));
};

function reasonIn(stderr: string): string {
  const lines = stderr
    .split("\n")
    .filter((line) => !line.startsWith("Try "))
    .map((line) => line.replace(/^(?:(?:s[a-z]+|error|fatal|Batch job submission failed): )+/, ""))
    .map((line) => line.trim().replace(/\.$/, ""))
    .filter((line) => line !== "");
  return `${[...new Set(lines)].join("; ") || "It gave no reason"}.`;
}

const DEFAULTS_OF_COMMANDS = /^(?:SACCT|SBATCH|SCANCEL|SCONTROL|SINFO|SQUEUE)_/;
const WHO_PAYS = /^SBATCH_(?:ACCOUNT|QOS|RESERVATION|WCKEY)$/;
const OF_A_JOB = /^(?:SLURMD?|SRUN|PMIX?)_|_VISIBLE_DEVICES$|^GPU_DEVICE_ORDINAL$|^TMPDIR$/;
const WHICH_CLUSTER = /^SLURM_(?:CONF|CONF_SERVER|CLUSTERS|JWT)$/;

/**
 * A user's defaults would hide jobs from squeue and outrank the script's directives, and the
 * variables of a job that we run in would describe the wrong allocation to the new ones.
 */
function cleanEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isKept = (name: string): boolean => {
    if (DEFAULTS_OF_COMMANDS.test(name)) return WHO_PAYS.test(name);
    return !env.SLURM_JOB_ID || !OF_A_JOB.test(name) || WHICH_CLUSTER.test(name);
  };
  return Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
}
