import { spawn, type ChildProcess } from "node:child_process";
import { kernelCommand } from "./parts";

const HAS_GROUPS = process.platform !== "win32";
const LOG_LENGTH = 10_000;

/** Our kernel's process, in a group of its own with the programs that its cells start. */
export class KernelProcess {
  /** Resolves when the kernel has ended, or could not be started. */
  readonly ended: Promise<void>;
  /** The end of what the kernel and its programs wrote outside any cell's output. */
  log = "";
  private readonly child: ChildProcess;

  constructor(connectionFile: string, cwd: string) {
    const [program, ...args] = kernelCommand(connectionFile);
    // With this variable, the kernel ends its group if we are killed outright.
    const env = { ...process.env, JPY_PARENT_PID: String(process.pid) };
    const child = spawn(program, args, {
      cwd,
      env,
      detached: HAS_GROUPS,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const note = (text: string): void => {
      this.log = (this.log + text).slice(-LOG_LENGTH);
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", note);
    child.on("error", ({ message }) => note(message));
    this.ended = new Promise((resolve) => {
      // "close" would wait for any program that shares the pipes. One turn reads what is in them.
      for (const event of ["exit", "error"]) child.on(event, () => setImmediate(resolve));
    });
    this.child = child;
  }

  /** Stops the running cell and the cells' programs, as Ctrl+C would. */
  interrupt(): void {
    if (HAS_GROUPS) this.signalGroup("SIGINT");
  }

  async kill(): Promise<void> {
    if (HAS_GROUPS) this.signalGroup("SIGKILL");
    else this.child.kill();
    await this.ended;
  }

  /** A program that outlives the kernel must not keep this process alive. */
  release(): void {
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }

  private signalGroup(signal: NodeJS.Signals): void {
    try {
      if (this.child.pid !== undefined) process.kill(-this.child.pid, signal);
    } catch {
      // Nothing is left of the group.
    }
  }
}
