import path from "node:path";
import { FleetlensError } from "../core/error";
import { withScratchFolder } from "../io/files/scratch";
import { writeInFolder } from "../io/files/write";
import type { Message } from "../kernel/wire";
import { Channels } from "./channels";
import { chooseConnection } from "./connection";
import { KernelProcess } from "./kernel-process";
import { lastLines } from "./programs";

const START_SECONDS = 60;
const SHUTDOWN_SECONDS = 5;
/** A timer that is set for longer, over 24 days, fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Why the kernel gave no answer. */
export type Silence = "ended" | "late";

/** A kernel that is ready for cells. */
export interface Session {
  readonly languageInfo: unknown;
  execute(
    code: string,
    onOutput: (message: Message) => void,
    timeoutSeconds?: number,
  ): Promise<object | Silence>;
  /** Unless `isDone`, even the programs that ignore an interrupt are ended. */
  close(isDone: boolean): Promise<void>;
}

/** Starts a kernel in the folder of the notebook `file`. After `signal`, every wait throws. */
export function startSession(file: string, signal: AbortSignal): Promise<Session> {
  // Connections outlast their socket files. So the folder goes before any cell runs, and a command
  // that is killed outright later leaves nothing.
  return withScratchFolder(async (folder) => {
    const connection = await chooseConnection(folder);
    const connectionFile = path.resolve(folder, "connection.json");
    writeInFolder(connectionFile, JSON.stringify(connection));
    const kernel = new KernelProcess(connectionFile, path.dirname(file));
    let channels: Channels | undefined;
    try {
      channels = new Channels(connection);
      const info = await answerOf(kernel, channels.greet(), START_SECONDS, signal);
      if (typeof info === "string") throw startFailure(info, kernel.log, file);
      return sessionOf(kernel, channels, info, signal);
    } catch (error) {
      channels?.close();
      await kernel.kill();
      throw error;
    }
  });
}

function sessionOf(
  kernel: KernelProcess,
  channels: Channels,
  { language_info }: { language_info?: unknown },
  signal: AbortSignal,
): Session {
  return {
    languageInfo: language_info,
    execute: (code, onOutput, timeoutSeconds) =>
      answerOf(kernel, channels.execute(code, onOutput), timeoutSeconds, signal),
    async close(isDone) {
      // An orderly end lets the cells' exit handlers run.
      kernel.interrupt();
      const exit = channels.askToShutDown().then(() => kernel.ended);
      const isLate = (await answerOf(kernel, exit, SHUTDOWN_SECONDS)) === "late";
      if (isLate || !isDone) await kernel.kill();
      channels.close();
      kernel.release();
    },
  };
}

function answerOf<Answer>(
  kernel: KernelProcess,
  answer: Promise<Answer>,
  seconds = Infinity,
  signal?: AbortSignal,
): Promise<Answer | Silence> {
  let timer: NodeJS.Timeout | undefined;
  let stop = (): void => undefined;
  return new Promise<Answer | Silence>((resolve, reject) => {
    answer.then(resolve, reject);
    void kernel.ended.then(() => resolve("ended"));
    if (seconds * 1000 <= LONGEST_TIMER_MS) timer = setTimeout(resolve, seconds * 1000, "late");
    stop = () => reject(signal?.reason as Error);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", stop);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  });
}

function startFailure(silence: Silence, log: string, file: string): FleetlensError {
  const fault = silence === "late" ? `did not start in ${START_SECONDS} s` : "could not start";
  const ending = log.trim() === "" ? "" : ` Its log ends:\n${lastLines(log)}`;
  return new FleetlensError(`The kernel ${fault}. "fleetlens doctor" checks the set-up.${ending}`, {
    file,
  });
}
