import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { log } from "./log";

/** Each is one number in memory that the main thread shares with the watchdog. */
export interface WatchdogData {
  /** How many interrupts the main thread has acted on. */
  readonly answered: Int32Array;
  /** Above zero while the main thread runs code that must not be cut short. */
  readonly shields: Int32Array;
}

const shared: WatchdogData = {
  answered: new Int32Array(new SharedArrayBuffer(4)),
  shields: new Int32Array(new SharedArrayBuffer(4)),
};

/** Runs work that an interrupt would leave in a broken state, such as the compiler's. */
export function shielded<T>(work: () => T): T {
  Atomics.add(shared.shields, 0, 1);
  try {
    return work();
  } finally {
    Atomics.sub(shared.shields, 0, 1);
  }
}

/** Starts the thread that takes SIGINT and watches Jupyter. Resolves once it is on guard. */
export function startWatchdog(onInterrupt: () => void): Promise<void> {
  keepSigintFromListeners();
  const watchdog = new Worker(join(__dirname, "watchdog.js"), { workerData: shared });
  watchdog.on("error", (error) => log(`Interrupts no longer work: ${String(error)}`));
  return new Promise((resolve) => {
    watchdog.on("message", (message) => {
      if (message === "ready") {
        resolve();
        return;
      }
      Atomics.add(shared.answered, 0, 1);
      Atomics.notify(shared.answered, 0);
      onInterrupt();
    });
  });
}

/** Node installs its own handler for a signal's first listener, which would oust the watchdog's. */
function keepSigintFromListeners(): void {
  const emitter: NodeJS.EventEmitter = process;
  for (const hook of emitter.listeners("newListener") as ((...args: unknown[]) => void)[]) {
    emitter.off("newListener", hook);
    emitter.on("newListener", (event: unknown, listener: unknown) => {
      if (event !== "SIGINT") hook(event, listener);
    });
  }
}
