// A worker thread, for what the main thread cannot notice while a cell keeps it busy.
import { Session } from "node:inspector";
import { runInNewContext } from "node:vm";
import { parentPort, workerData } from "node:worker_threads";
import type { WatchdogData } from "./interrupts";

const PATIENCE_MS = 300;
const PARENT_CHECK_MS = 500;

// Code that is terminated inside a callback leaves Node's stack of async ids unbalanced, and Node
// aborts on that. Its handler of uncaught exceptions is the one way to clear that stack.
const CLEAR_ASYNC_STACK = 'process._fatalException(Symbol.for("fleetlens.interrupt"))';

const { answered, shields } = workerData as WatchdogData;
const firstParent = process.ppid;
const sleeper = new Int32Array(new SharedArrayBuffer(4));
let asked = 0;

/** Workers get no signals, but a script run with `breakOnSigint` does, on whichever thread. */
function untilSigint(work: () => void): void {
  try {
    runInNewContext("work()", { work }, { breakOnSigint: true });
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_INTERRUPTED") throw error;
  }
}

function isOrphan(): boolean {
  // Jupyter leaves this out for a kernel that is meant to outlive it.
  const jupyter = process.env.JPY_PARENT_PID;
  if (!jupyter) return false;
  try {
    // On Windows the variable holds a handle, and a process keeps its parent's id for good.
    process.kill(process.platform === "win32" ? firstParent : Number(jupyter), 0);
  } catch (error) {
    if ((error as { code?: string }).code === "ESRCH") return true;
  }
  return process.ppid !== firstParent;
}

function exitIfOrphan(): void {
  if (!isOrphan()) return;
  try {
    // Jupyter gives the kernel a process group of its own, with the programs that cells start.
    process.kill(-process.pid, "SIGKILL");
  } catch {
    process.kill(process.pid, "SIGKILL");
  }
}

function watchParent(): never {
  for (;;) {
    exitIfOrphan();
    Atomics.wait(sleeper, 0, 0, PARENT_CHECK_MS);
  }
}

function awaitAnswer(): boolean {
  const count = Atomics.load(answered, 0);
  if (count < asked) Atomics.wait(answered, 0, count, PATIENCE_MS);
  return Atomics.load(answered, 0) >= asked;
}

/** Asks the main thread to stop the cell. If it is too busy to answer, ends what it is running. */
function interrupt(): void {
  asked += 1;
  parentPort?.postMessage("interrupt");
  let wasShielded = Atomics.load(shields, 0) > 0;
  while (!awaitAnswer()) {
    exitIfOrphan();
    const isShielded = Atomics.load(shields, 0) > 0;
    if (!isShielded && !wasShielded) {
      const session = new Session();
      session.connectToMainThread();
      session.post("Runtime.evaluate", { expression: CLEAR_ASYNC_STACK });
      session.post("Runtime.terminateExecution");
      // A native call cannot be cut short, and terminations must not pile up behind it.
      while (!awaitAnswer()) exitIfOrphan();
      session.disconnect();
    }
    wasShielded = isShielded;
  }
}

function guard(): never {
  for (;;) {
    untilSigint(watchParent);
    untilSigint(interrupt);
  }
}

// The outer script holds the signal handler between the inner ones, when SIGINT would kill.
untilSigint(() => {
  parentPort?.postMessage("ready");
  for (;;) untilSigint(guard);
});
