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

/** Takes decisions to the kernel or, with none, keeps them in the page. */
export class Desk extends KernelDesk<Action> {
  private kernelCanUndo = false;
  private readonly unsaved: Decision[] = [];

  constructor(
    private saved: Decisions,
    onChange: () => void,
  ) {
    super({ method: ACT_METHOD, notice: ACTED_NOTICE }, onChange);
  }

  get decisions(): Decisions {
    return this.unsaved.reduce(withDecision, this.saved);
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
    if (action.type === "undo" && this.unsaved.length > 0) this.unsaved.pop();
    else if (action.type !== "undo" && !this.hasKernel) this.unsaved.push(action);
    else {
      await this.send(action);
      return;
    }
    this.note = this.problem = "";
    this.onChange();
  }

  protected take(answer: unknown): readonly string[] {
    const { decisions, canUndo, notes } = validate(replySchema, answer);
    this.saved = decisions;
    this.kernelCanUndo = canUndo;
    return notes;
  }
}
