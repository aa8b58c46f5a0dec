import path from "node:path";
import which from "which";
import { withoutSecrets } from "../core/secrets";

/** Every program of that name on the PATH, in order, or the one at that path. */
export function findPrograms(name: string): string[] {
  const files = which.sync(name, { all: true, nothrow: true }) ?? [];
  // An empty entry of the PATH gives a bare name, which would run a program from the user's data.
  const placed = files.filter((file) => file !== path.basename(file));
  return [...new Set(placed.map((file) => path.resolve(file)))];
}

export interface RunOptions {
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** Milliseconds. */
  readonly timeout?: number;
  /** Its standard input. */
  readonly input?: string;
  /** Asks the program to end. */
  readonly signal?: AbortSignal;
}

export interface Outcome {
  readonly ok: boolean;
  readonly stdout: string;
  /** Both streams, as they came. */
  readonly log: string;
}

/** A Jupyter that is asked to end first stops its kernels, so it must not be killed meanwhile. */
export const PATIENTLY = { reject: false, forceKillAfterDelay: false } as const;

/** Runs a program to its end, without a shell. One that cannot start is an outcome too. */
export async function run(
  program: string,
  args: readonly string[],
  { signal, input = "", ...options }: RunOptions = {},
): Promise<Outcome> {
  const { execa } = await import("execa");
  const settings = { ...PATIENTLY, ...options, input, cancelSignal: signal, all: true } as const;
  const { failed, stdout, all, originalMessage = "" } = await execa(program, args, settings);
  return { ok: !failed, stdout, log: all || originalMessage };
}

/** The end of a program's log, indented, and without the secrets a mirror's URL may hold. */
export function lastLines(log: string, count = 6): string {
  // A conda channel has its token in its path.
  return withoutSecrets(log)
    .replace(/(:\/\/[^\s/]+)\/t\/[^\s/]+/g, "$1")
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "")
    .slice(-count)
    .map((line) => `    ${line}`)
    .join("\n");
}
