import { messageOf } from "../../../../kernel-lib/src/browser";
import type { Connection } from "./connection";

/** Takes a view's actions to the kernel, one at a time, and keeps what became of the last. */
export abstract class KernelDesk<Action> {
  note = "";
  problem = "";
  isBusy = false;
  protected connection: Connection | undefined;

  constructor(
    private readonly channel: { readonly method: string; readonly notice: string },
    protected readonly onChange: () => void,
  ) {}

  get hasKernel(): boolean {
    return this.connection !== undefined && this.connection.closeReason === undefined;
  }

  /** Why the line that it was given has closed, and what to do. */
  get lostKernel(): string | undefined {
    return this.connection?.closeReason;
  }

  connect(connection: Connection): Promise<void> {
    this.connection = connection;
    connection.onNotice(this.channel.notice, () => void this.catchUp());
    connection.onClose(() => {
      this.note = "";
      this.onChange();
    });
    return this.catchUp();
  }

  /** Checks an answer and keeps it. It gives the answer's notes. */
  protected abstract take(answer: unknown): readonly string[];

  /** Whether it was done. A second press while one is under way is ignored, so none is written twice. */
  protected async send(action: Action): Promise<boolean> {
    if (this.isBusy) return false;
    this.isBusy = true;
    this.note = "Waiting for the kernel…";
    this.problem = "";
    this.onChange();
    let isDone = true;
    await this.ask(action).catch((error: unknown) => {
      isDone = false;
      this.note = "";
      this.problem = messageOf(error);
      return this.catchUp();
    });
    this.isBusy = false;
    this.onChange();
    return isDone;
  }

  private async catchUp(): Promise<void> {
    await this.ask({ type: "read" }).catch((error: unknown) => {
      if (this.hasKernel) this.problem ||= messageOf(error);
    });
    this.onChange();
  }

  private async ask(action: Action | { type: "read" }): Promise<void> {
    const reply = await this.connection?.request(this.channel.method, action);
    const notes = this.take(reply?.value);
    if (notes.length > 0) this.note = notes.join(" ");
  }
}
