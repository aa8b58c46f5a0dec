import type { KernelMessage, PageMessage, Parcel } from "../../../../kernel-lib/src/browser";

/** A widget's line to the endpoint in the kernel that serves its output. */
export interface Connection {
  /** Rejects with the kernel's message, or when the line breaks before the answer. */
  request(method: string, params?: unknown): Promise<Parcel>;
  onNotice(name: string, listener: (value: unknown) => void): void;
  onClose(listener: () => void): void;
  /** Why the line is closed for good, and what to do; undefined while it is open. */
  readonly closeReason: string | undefined;
  /** Hangs up. The endpoint and its other views go on. */
  close(): void;
}

export const ENDPOINT_GONE = "Its kernel no longer has it. Run its cell to start it again.";

/** What carries a connection's messages: in JupyterLab, a comm. */
export interface Transport {
  send(message: PageMessage): void;
  close(): void;
}

/** Pairs answers with requests. Its owner tells it what happens to the transport. */
export class ChannelConnection implements Connection {
  closeReason: string | undefined;
  private lastId = 0;
  private readonly waiting = new Map<
    number,
    { resolve(parcel: Parcel): void; reject(error: Error): void }
  >();
  private readonly listeners: { name: string; listener: (value: unknown) => void }[] = [];
  private readonly closeListeners: (() => void)[] = [];

  constructor(private readonly transport: Transport) {}

  request(method: string, params: unknown = null): Promise<Parcel> {
    return new Promise((resolve, reject) => {
      if (this.closeReason !== undefined) throw new Error(this.closeReason);
      const id = ++this.lastId;
      this.waiting.set(id, { resolve, reject });
      this.transport.send({ type: "request", id, method, params });
    });
  }

  onNotice(name: string, listener: (value: unknown) => void): void {
    this.listeners.push({ name, listener });
  }

  onClose(listener: () => void): void {
    this.closeListeners.push(listener);
  }

  /** Closes the endpoint too, for all its views. */
  discard(): void {
    if (this.closeReason === undefined) this.transport.send({ type: "discard" });
  }

  close(reason = "The view was closed."): void {
    if (this.closeReason !== undefined) return;
    this.closeReason = reason;
    this.interrupt(reason);
    this.transport.close();
    for (const listener of this.closeListeners.splice(0)) listener();
  }

  /** Fails the requests under way, whose answers may be lost. Later ones may succeed. */
  interrupt(cause: string): void {
    for (const request of this.waiting.values()) request.reject(new Error(cause));
    this.waiting.clear();
  }

  receive(message: KernelMessage, buffers: readonly Uint8Array[]): void {
    if (message.type === "closed") return this.close(message.reason);
    if (message.type === "notice") {
      for (const { name, listener } of this.listeners)
        if (name === message.name) listener(message.value);
      return;
    }
    const request = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.type === "reply") request?.resolve({ value: message.value, buffers });
    else request?.reject(new Error(message.message));
  }
}
