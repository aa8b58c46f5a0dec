import * as fs from "node:fs";
import { hostname } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetlensError } from "../../core/error";

const PATIENCE_MILLISECONDS = 2000;
const PATIENCE_WITH_SERVERS = 60_000;
/** Another machine's process cannot be asked after, and writing takes only seconds. */
const LONGEST_HOLD_ELSEWHERE = 10 * 60_000;
/** A process of this machine that seems to hold a lock for longer has a dead holder's id. */
const LONGEST_HOLD_HERE = 24 * 3_600_000;

/**
 * Runs synchronous `work` in one process at a time. Each makes a file `LOCK.PID@HOST`, and goes ahead
 * only if it then sees no other. As the name tells the owner, a claim is never half made, and to
 * remove a dead one cannot hit a live one. A lock library's heartbeat would stop during such work.
 */
export function withLock<Result>(lock: string, what: string, work: () => Result): Result {
  lock = path.resolve(lock);
  const deadline = performance.now() + PATIENCE_MILLISECONDS;
  // Two that saw each other both step back, and a random pause parts them.
  while (!tryClaim(lock, what, deadline))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50 * Math.random());
  try {
    return work();
  } finally {
    release(lock);
  }
}

/** The locks that `holdingLock` has now. A claim tells only processes apart. */
const heldHere = new Set<string>();

/** The same for work that waits, as on a server. `explained` words a refusal of the file system. */
export async function holdingLock<Result>(
  lock: string,
  what: string,
  explained: (claim: () => boolean) => boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  lock = path.resolve(lock);
  const deadline = performance.now() + PATIENCE_WITH_SERVERS;
  while (heldHere.has(lock) || !explained(() => tryClaim(lock, what, deadline))) {
    if (heldHere.has(lock) && performance.now() > deadline) throw taken(what, claimOn(lock));
    await sleep(100 * Math.random());
  }
  heldHere.add(lock);
  try {
    return await work();
  } finally {
    heldHere.delete(lock);
    release(lock);
  }
}

const claimOn = (lock: string): string =>
  `${lock}.${process.pid}@${encodeURIComponent(hostname())}`;

const release = (lock: string): void => fs.rmSync(claimOn(lock), { force: true });

function tryClaim(lock: string, what: string, deadline: number): boolean {
  const claim = claimOn(lock);
  let isOurs = false;
  try {
    fs.writeFileSync(claim, "");
    const rival = claimsOn(lock).find((file) => file !== claim && !removeIfDead(file, lock));
    isOurs = rival === undefined;
    if (isOurs || performance.now() <= deadline) return isOurs;
    throw taken(what, rival);
  } finally {
    if (!isOurs) release(lock);
  }
}

function taken(what: string, claim?: string): FleetlensError {
  return new FleetlensError(
    `Another run is writing this ${what}. Try again when it has ended, or delete this file if there is none.`,
    { file: claim },
  );
}

/** Version 0.1.0 made the file `lock` itself, and then wrote "PID HOST" in it. */
function claimsOn(lock: string): string[] {
  const { dir, base } = path.parse(lock);
  return fs
    .readdirSync(dir)
    .filter((name) => name.startsWith(base) && /^$|^\.\d+@/.test(name.slice(base.length)))
    .map((name) => path.join(dir, name));
}

function removeIfDead(claim: string, lock: string): boolean {
  try {
    const owner = claim === lock ? fs.readFileSync(lock, "utf8") : claim.slice(lock.length + 1);
    const [pid, host] = owner.split(/[@ ]/);
    const isHere = host === encodeURIComponent(hostname());
    const age = Date.now() - fs.statSync(claim).mtimeMs;
    if (isHere ? age < LONGEST_HOLD_HERE && isRunning(Number(pid)) : age < LONGEST_HOLD_ELSEWHERE)
      return false;
    fs.rmSync(claim);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
  return true;
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks. Our own id is that of an earlier run, in a container.
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
