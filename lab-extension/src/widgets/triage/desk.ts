import {
  ACT_METHOD,
  ACTED_NOTICE,
  logCsv,
  messageOf,
  replySchema,
  validate,
  withDecision,
  type Action,
  type Decision,
  type Decisions,
} from "../../../../kernel-lib/src/browser";
import type { Connection } from "../shared/connection";

/** Takes decisions to the kernel or, with none, keeps them in the page. */
export class Desk {
  note = "";
  problem = "";
  isBusy = false;
  private connection: Connection | undefined;
  private kernelCanUndo = false;
  private readonly unsaved: Decision[] = [];

  constructor(
    private saved: Decisions,
    private readonly onChange: () => void,
  ) {}

  get decisions(): Decisions {
    return this.unsaved.reduce(withDecision, this.saved);
  }

  get hasKernel(): boolean {
    return this.connection !== undefined && this.connection.closeReason === undefined;
  }

  get canUndo(): boolean {
    return this.unsaved.length > 0 || (this.hasKernel && this.kernelCanUndo);
  }

  /** The rows that no file has; undefined if there are none. */
  unsavedCsv(log: "changelog" | "outliers"): string | undefined {
    const none: Decisions = { changes: [], outliers: [], dismissed: [] };
    const { changes, outliers } = this.unsaved.reduce(withDecision, none);
    const entries = log === "changelog" ? changes : outliers;
    return entries.length > 0 ? logCsv(log, entries) : undefined;
  }

  connect(connection: Connection): Promise<void> {
    this.connection = connection;
    connection.onNotice(ACTED_NOTICE, () => void this.catchUp());
    return this.catchUp();
  }

  /** A second press while the first is under way is ignored, so that no row is written twice. */
  async act(action: Decision | { type: "undo" }): Promise<void> {
    if (this.isBusy) return;
    this.note = this.problem = "";
    if (action.type === "undo" && this.unsaved.length > 0) this.unsaved.pop();
    else if (action.type !== "undo" && !this.hasKernel) this.unsaved.push(action);
    else {
      this.isBusy = true;
      this.note = "Waiting for the kernel…";
      this.onChange();
      await this.ask(action).catch((error: unknown) => {
        this.note = "";
        this.problem = messageOf(error);
        return this.catchUp();
      });
      this.isBusy = false;
    }
    this.onChange();
  }

  private async catchUp(): Promise<void> {
    await this.ask({ type: "read" }).catch((error: unknown) => {
      if (this.hasKernel) this.problem ||= messageOf(error);
    });
    this.onChange();
  }

  private async ask(action: Action): Promise<void> {
    const reply = await this.connection?.request(ACT_METHOD, action);
    const { decisions, canUndo, notes } = validate(replySchema, reply?.value);
    this.saved = decisions;
    this.kernelCanUndo = canUndo;
    if (notes.length > 0) this.note = notes.join(" ");
  }
}
