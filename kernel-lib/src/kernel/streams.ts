import { StringDecoder } from "node:string_decoder";

export type StreamName = "stdout" | "stderr";

const BURST = 20;
const INTERVAL_MS = 50;

/**
 * Joins writes into few messages, since Jupyter drops output past 1,000 messages a second. A short
 * burst goes out at once: no timer fires while a cell computes, and its progress should show.
 */
export class StreamBuffer {
  private pending: { name: StreamName; text: string }[] = [];
  private allowance = BURST;
  private lastWrite = performance.now();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly send: (name: StreamName, text: string) => void) {}

  write(name: StreamName, text: string): void {
    if (text === "") return;
    const last = this.pending.at(-1);
    if (last?.name === name) last.text += text;
    else this.pending.push({ name, text });

    const now = performance.now();
    this.allowance = Math.min(BURST, this.allowance + (now - this.lastWrite) / INTERVAL_MS);
    this.lastWrite = now;
    if (this.allowance >= 1) {
      this.allowance -= 1;
      this.flush();
    } else {
      this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
    }
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const { name, text } of this.pending.splice(0)) this.send(name, text);
  }
}

export function captureStandardStreams(buffer: StreamBuffer): void {
  for (const name of ["stdout", "stderr"] as const) {
    // A character may be split between two chunks.
    const decoder = new StringDecoder();
    process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      buffer.write(name, typeof chunk === "string" ? chunk : decoder.write(chunk));
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }
}
