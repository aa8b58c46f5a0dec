import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { text } from "node:stream/consumers";
import { projectRoot } from "./shared";

export const cliScript = path.join(projectRoot, "kernel-lib/dist/cli/main.js");

export interface CliOptions {
  cwd?: string;
  /** Added to the environment. */
  env?: NodeJS.ProcessEnv;
  /** Standard input. */
  input?: string;
  /** Another copy of the command than this project's. */
  script?: string;
}

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built command to its end, as a process of its own. */
export async function fleetlensProcess(
  args: string[],
  { script = cliScript, cwd, env, input }: CliOptions = {},
): Promise<CliResult> {
  const child = spawn(process.execPath, [script, ...args], {
    cwd,
    env: { ...process.env, ...env },
    timeout: 200_000,
  });
  // A command that refuses its flags ends without reading.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}
