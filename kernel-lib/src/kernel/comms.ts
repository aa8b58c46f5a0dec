import { randomUUID } from "node:crypto";
import { callSafely } from "./failure";
import type { Comm } from "./host";
import type { Message } from "./wire";

type Publish = (type: string, content: object, buffers?: readonly Uint8Array[]) => void;
type MessageListener = Parameters<Comm["onMessage"]>[0];
type OpenListener = (comm: Comm, data: unknown) => void;

interface OpenComm {
  readonly target: string;
  readonly messageListeners: MessageListener[];
  readonly closeListeners: (() => void)[];
}

interface CommContent {
  readonly comm_id: string;
  readonly target_name: string;
  readonly data?: unknown;
}

/** Jupyter's comms: two-way channels between a page and the kernel, opened by either. */
export class Comms {
  private readonly comms = new Map<string, OpenComm>();
  private readonly targets = new Map<string, OpenListener>();

  constructor(private readonly publish: Publish) {}

  open(target: string, data: object = {}): Comm {
    const id = randomUUID();
    this.publish("comm_open", { comm_id: id, target_name: target, data });
    return this.add(id, target);
  }

  /** A later listener on the same target takes over from the earlier one. */
  onOpen(target: string, listener: OpenListener): () => void {
    this.targets.set(target, listener);
    return () => {
      if (this.targets.get(target) === listener) this.targets.delete(target);
    };
  }

  receive({ header, content, buffers }: Message): void {
    const { comm_id: id, target_name: target, data } = content as CommContent;
    if (header.msg_type === "comm_open") {
      const listener = this.targets.get(target);
      if (listener) callSafely(() => listener(this.add(id, target), data));
      else this.publish("comm_close", { comm_id: id, data: {} });
    } else if (header.msg_type === "comm_close") {
      this.remove(id);
    } else if (!this.comms.has(id)) {
      // It was opened before a restart, and its page would wait for ever.
      this.publish("comm_close", { comm_id: id, data: {} });
    } else {
      for (const listener of this.comms.get(id)?.messageListeners ?? []) {
        callSafely(() => listener(data, buffers));
      }
    }
  }

  list(target?: string | null): Record<string, { target_name: string }> {
    return Object.fromEntries(
      [...this.comms]
        .filter(([, comm]) => !target || comm.target === target)
        .map(([id, comm]) => [id, { target_name: comm.target }]),
    );
  }

  private add(id: string, target: string): Comm {
    const comm: OpenComm = { target, messageListeners: [], closeListeners: [] };
    this.comms.set(id, comm);
    const isOpen = (): boolean => this.comms.get(id) === comm;
    return {
      id,
      send: (data, buffers) => {
        if (isOpen()) this.publish("comm_msg", { comm_id: id, data }, buffers);
      },
      close: () => {
        if (!isOpen()) return;
        this.publish("comm_close", { comm_id: id, data: {} });
        this.remove(id);
      },
      onMessage: (listener) => void comm.messageListeners.push(listener),
      onClose: (listener) => {
        if (isOpen()) comm.closeListeners.push(listener);
        else listener();
      },
    };
  }

  private remove(id: string): void {
    const listeners = this.comms.get(id)?.closeListeners ?? [];
    this.comms.delete(id);
    listeners.forEach(callSafely);
  }
}
