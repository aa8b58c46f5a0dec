import {
  ACT_METHOD,
  ACTED_NOTICE,
  logCsv,
  replySchema,
  validate,
  withDecision,
  type Action,
  type Decision,
  type Decisions,
} from "../../../../kernel-lib/src/browser";
import { KernelDesk } from "../shared/kernel-desk";

/** Takes decisions to the kernel. A page that never had one keeps them, marked as not written. */
export class Desk extends KernelDesk<Action> {
  warnings: readonly string[] = [];
  private kernelCanUndo = false;
  private readonly unsaved: Decision[] = [];

  constructor(
    /** What the files hold. */
    public saved: Decisions,
    onChange: () => void,
  ) {
    super({ method: ACT_METHOD, notice: ACTED_NOTICE }, onChange);
  }

  get decisions(): Decisions {
    return this.unsaved.reduce(withDecision, this.saved);
  }

  get unsavedCount(): number {
    return this.unsaved.length;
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

  async act(action: Decision | { type: "undo" }): Promise<void> {
    if (this.isBusy) return;
    this.note = this.problem = "";
    if (action.type === "undo" && this.unsaved.length > 0) this.unsaved.pop();
    else if (this.hasKernel) await this.send(action);
    else if (this.lostKernel) this.problem = `Nothing was written. ${this.lostKernel}`;
    else if (action.type !== "undo") this.unsaved.push(action);
    this.onChange();
  }

  protected take(answer: unknown): readonly string[] {
    const { decisions, canUndo, notes, warnings } = validate(replySchema, answer);
    this.saved = decisions;
    this.warnings = warnings;
    this.kernelCanUndo = canUndo;
    return notes;
  }
}
