import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { FleetlensError, messageOf, quote } from "../core/error";
import type { Comm, KernelHost } from "../kernel/host";
import {
  commTarget,
  type KernelMessage,
  type PageMessage,
  type Parcel,
} from "../views/shared/channel";

const pageMessage: v.GenericSchema<unknown, PageMessage> = v.variant("type", [
  v.object({ type: v.literal("request"), id: v.number(), method: v.string(), params: v.unknown() }),
  v.object({ type: v.literal("discard") }),
]);

type Method = (params: unknown) => Parcel | Promise<Parcel>;

/**
 * The kernel's end of a channel to the views of one output. Its id goes in the payload. The id is
 * random, so a notebook from elsewhere, or from an earlier session, reaches nothing.
 */
export class Endpoint {
  readonly id: string = randomUUID();
  private readonly methods = new Map<string, Method>();
  private readonly comms = new Set<Comm>();
  private readonly closeListeners: ((reason: string) => void)[] = [];
  private readonly stopAccepting: () => void;
  private closeReason: string | undefined;

  /** It closes with the cell that is running. */
  constructor(host: KernelHost) {
    this.stopAccepting = host.onCommOpen(commTarget(this.id), (comm) => {
      this.comms.add(comm);
      comm.onClose(() => this.comms.delete(comm));
      comm.onMessage((data) => void this.receive(comm, data));
    });
    host.currentCell().onDiscard(() => {
      this.close(
        "Its cell was run again or deleted, or the kernel has ended. Run the cell for a new view.",
      );
    });
  }

  /** `answer` sees only parameters that fit `schema`. What it throws is shown in the view. */
  serve<Params>(
    method: string,
    schema: v.GenericSchema<unknown, Params>,
    answer: (params: Params) => Parcel | Promise<Parcel>,
  ): void {
    this.methods.set(method, (params) => answer(v.parse(schema, params)));
  }

  /** Tells every connected view. Nothing paces notices, so keep them small and few. */
  notify(name: string, value: unknown): void {
    for (const comm of this.comms) send(comm, { type: "notice", name, value });
  }

  onClose(listener: (reason: string) => void): void {
    if (this.closeReason === undefined) this.closeListeners.push(listener);
    else listener(this.closeReason);
  }

  close(reason: string): void {
    if (this.closeReason !== undefined) return;
    this.closeReason = reason;
    this.stopAccepting();
    for (const comm of this.comms) {
      send(comm, { type: "closed", reason });
      comm.close();
    }
    // The cell keeps this object for as long as it lasts, but need not keep what it served.
    this.methods.clear();
    for (const listener of this.closeListeners.splice(0)) listener(reason);
  }

  private async receive(comm: Comm, data: unknown): Promise<void> {
    const { success, output: message } = v.safeParse(pageMessage, data);
    if (!success) return;
    if (message.type === "discard")
      return this.close("Its output was cleared. Run its cell again.");
    const { id, method, params } = message;
    try {
      const answer = this.methods.get(method);
      if (!answer) throw new FleetlensError(`The kernel offers no ${quote(method)} to this view.`);
      const { value, buffers } = await answer(params);
      send(comm, { type: "reply", id, value }, buffers);
    } catch (error) {
      send(comm, { type: "error", id, message: messageOf(error) });
    }
  }
}

function send(comm: Comm, message: KernelMessage, buffers?: readonly Uint8Array[]): void {
  comm.send(message, buffers);
}
