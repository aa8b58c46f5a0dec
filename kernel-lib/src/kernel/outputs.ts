import { randomUUID } from "node:crypto";
import type { Display, Output } from "./host";
import { StreamBuffer } from "./streams";
import { createMessage, type Message } from "./wire";

const UPDATE_INTERVAL_MS = 33;
// Updates and comms are not among them, since they serve the views of other cells.
const MUTED_IF_SILENT = ["execute_input", "stream", "display_data", "execute_result", "error"];

/** Everything the kernel broadcasts, in the order it was written. */
export class Outputs {
  /** The request of the cell that is running, or that ran last: new output goes there. */
  parent: Message | undefined;
  readonly streams: StreamBuffer = new StreamBuffer((name, text) => {
    this.broadcast("stream", { name, text });
  });
  private readonly updates = new Map<string, object>();
  private updateTimer: NodeJS.Timeout | undefined;
  private lastUpdate = -Infinity;

  constructor(private readonly send: (message: Message) => void) {}

  publish(type: string, content: object, buffers?: readonly Uint8Array[]): void {
    this.streams.flush();
    this.broadcast(type, content, buffers);
  }

  status(state: "busy" | "idle", request: Message): void {
    this.send(createMessage("status", { execution_state: state }, request));
  }

  display(output: Output): Display {
    const id = randomUUID();
    const contentOf = ({ data, metadata = {} }: Output): object => ({
      data,
      metadata,
      transient: { display_id: id },
    });
    this.publish("display_data", contentOf(output));
    return { update: (next) => this.update(id, contentOf(next)) };
  }

  /** Replaces a display's content. Of updates in quick succession only the latest is sent. */
  update(id: string, content: object): void {
    this.updates.set(id, content);
    const wait = this.lastUpdate + UPDATE_INTERVAL_MS - performance.now();
    if (wait <= 0) this.flush();
    else this.updateTimer ??= setTimeout(() => this.flush(), wait);
  }

  flush(): void {
    this.streams.flush();
    clearTimeout(this.updateTimer);
    this.updateTimer = undefined;
    for (const [id, content] of this.updates) {
      this.updates.delete(id);
      this.publish("update_display_data", content);
      this.lastUpdate = performance.now();
    }
  }

  private broadcast(type: string, content: object, buffers?: readonly Uint8Array[]): void {
    const { silent }: { silent?: boolean } = this.parent?.content ?? {};
    if (silent && MUTED_IF_SILENT.includes(type)) return;
    this.send(createMessage(type, content, this.parent, buffers));
  }
}
