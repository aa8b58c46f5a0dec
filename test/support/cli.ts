import { spawnSync } from "node:child_process";
import path from "node:path";
import { projectRoot } from "./shared";

export const cliScript = path.join(projectRoot, "kernel-lib/dist/cli/main.js");

interface CliOptions {
  cwd?: string;
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
  /** Standard input. */
  input?: string;
  /** Another copy of the command than this project's. */
  script?: string;
}

/** Runs the built command to its end. */
export function fleetlens(args: string[], { script = cliScript, ...options }: CliOptions = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [script, ...args], {
    ...options,
    env: { ...process.env, ...options.env },
    encoding: "utf8",
    maxBuffer: 2 ** 29,
    timeout: 200_000,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}
