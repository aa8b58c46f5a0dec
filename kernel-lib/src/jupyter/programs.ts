import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";

export function executableName(name: string): string {
  return process.platform === "win32" ? `${name}.exe` : name;
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Every program of that name on the PATH, in order. */
export function findPrograms(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => folder !== "");
  const files = folders.map((folder) => path.resolve(folder, executableName(name)));
  return [...new Set(files)].filter(isExecutable);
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

/** Runs a program to its end, without a shell. One that cannot start is an outcome too. */
export function run(
  program: string,
  args: readonly string[],
  options: RunOptions = {},
): Promise<Outcome> {
  return new Promise((resolve) => {
    const env = { ...process.env, ...options.env };
    const child = spawn(program, args, { ...options, env });
    // A program that ends without reading says why in its own outcome.
    child.stdin.on("error", () => undefined).end(options.input);
    let stdout = "";
    let log = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      stdout += text;
      log += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => (log += text));
    child.on("error", (error) => {
      if (error.name !== "AbortError") resolve({ ok: false, stdout, log: error.message });
    });
    child.on("close", (code) => resolve({ ok: code === 0, stdout, log }));
  });
}

/** The end of a program's log, indented, and without the secrets a mirror's URL may hold. */
export function lastLines(log: string, count = 6): string {
  return log
    .replace(/(:\/\/)[^\s/]*@/g, "$1")
    .replace(/(:\/\/[^\s/]+)\/t\/[^\s/]+/g, "$1")
    .replace(/(:\/\/[^\s?]*)\?\S*/g, "$1")
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "")
    .slice(-count)
    .map((line) => `    ${line}`)
    .join("\n");
}
