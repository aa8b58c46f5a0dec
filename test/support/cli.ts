import { Console } from "node:console";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { vi } from "vitest";
import { runProgram } from "../../kernel-lib/src/cli/program";
import { fleetlensProcess, type CliOptions, type CliResult } from "./cli-process";

export { cliScript, fleetlensProcess } from "./cli-process";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let turn: Promise<unknown> = Promise.resolve();

/**
 * Runs the command to its end. That happens in this process, which is much quicker, unless it is
 * given an environment, an input or a script of its own.
 */
export function fleetlens(args: string[], options: CliOptions = {}): Promise<CliResult> {
  const { cwd, ...ofItsOwn } = options;
  if (Object.values(ofItsOwn).some((value) => value !== undefined)) {
    return fleetlensProcess(args, options);
  }
  // A process has one working folder and one output, so the runs take turns.
  const result = turn.then(() => runHere(args, cwd));
  turn = result.catch(() => {});
  return result;
}

async function runHere(args: string[], cwd = "."): Promise<CliResult> {
  const home = process.cwd();
  process.chdir(cwd);
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = [text(stdout), text(stderr)];
  const listening = SIGNALS.flatMap((signal) => process.listeners(signal));
  const spies = [
    vi.spyOn(process, "stdout", "get").mockReturnValue(stdout as never),
    vi.spyOn(process, "stderr", "get").mockReturnValue(stderr as never),
  ];
  const testsConsole = globalThis.console;
  globalThis.console = new Console(stdout, stderr);

  let status: number;
  try {
    await runProgram(args);
    status = Number(process.exitCode ?? 0);
  } finally {
    process.exitCode = undefined;
    globalThis.console = testsConsole;
    for (const spy of spies) spy.mockRestore();
    for (const signal of SIGNALS) {
      const added = process.listeners(signal).filter((one) => !listening.includes(one));
      for (const listener of added) process.off(signal, listener);
    }
    process.chdir(home);
    stdout.end();
    stderr.end();
  }
  return { status, stdout: await printed[0], stderr: await printed[1] };
}
