import * as fs from "node:fs";
import { hostname } from "node:os";
import { FleetlensError } from "../core/error";

/** Writing takes seconds, so an older lock was left by a run that was killed. */
const STALE_AFTER_MILLISECONDS = 10 * 60_000;

/** Runs `write` alone: two runs at once would each delete the other's pages. */
export function withLock(file: string, write: () => void): void {
  if (isAbandoned(file)) fs.rmSync(file, { force: true });
  try {
    fs.writeFileSync(file, `${process.pid} ${hostname()}`, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const message = "Another run is writing this report. Try again when it has ended.";
    throw new FleetlensError(message, { file });
  }
  try {
    write();
  } finally {
    fs.rmSync(file, { force: true });
  }
}

function isAbandoned(file: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return false;
  if (stats.size === 0 || Date.now() - stats.mtimeMs > STALE_AFTER_MILLISECONDS) return true;
  const [pid, host] = fs.readFileSync(file, "utf8").split(" ");
  return host === hostname() && !isRunning(Number(pid));
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks. Our own id is that of an earlier run, in a container.
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
