import path from "node:path";
import { FleetlensError } from "../core/error";
import { countOf } from "../core/format";
import { unknownName } from "../core/names";
import type { TableOptions } from "../core/table/options";
import { inScope, type History } from "../fleet/history/history";
import { openLog } from "../io/fleet/log-file";
import { withLogs } from "../io/fleet/with-logs";
import { withDecision } from "../views/triage/decisions";
import type { Action, Answer, Decision, Decisions } from "../views/triage/protocol";

type Addition = Extract<Decision, { entries: unknown }>;

/** The kernel's side of a triage: the two files that the notebook named, and what can be undone. */
export class TriageLogs {
  decisions: Decisions = { changes: [], outliers: [], dismissed: [] };
  private readonly undoers: (() => Promise<string>)[] = [];

  constructor(
    private readonly history: History,
    private readonly files: Readonly<Record<Addition["type"], string>>,
    private readonly options: TableOptions,
  ) {}

  async act(action: Action): Promise<Answer> {
    const notes = (await this.read()) ? ["A log was edited meanwhile, and was read again."] : [];
    if (action.type !== "read") {
      notes.push(await (action.type === "undo" ? this.undo() : this.decide(action)));
      await this.read();
    }
    return { decisions: this.decisions, canUndo: this.undoers.length > 0, notes };
  }

  /** Whether the entries differ from those last read. A file that is not there yet has none. */
  async read(): Promise<boolean> {
    const { history, files, options, decisions: before } = this;
    const { changes, outliers } = await withLogs(history, { ...options, ...files });
    this.decisions = { ...before, changes, outliers };
    return JSON.stringify(before) !== JSON.stringify(this.decisions);
  }

  private async decide(decision: Decision): Promise<string> {
    if ("entries" in decision) return this.append(decision);
    const { dismissed } = this.decisions;
    this.decisions = withDecision(this.decisions, decision);
    this.undoers.push(() => {
      this.decisions = { ...this.decisions, dismissed };
      return Promise.resolve("Undone.");
    });
    return decision.type === "dismiss" ? "Dismissed." : "Reopened.";
  }

  private async append(addition: Addition): Promise<string> {
    this.checkNames(addition);
    const file = this.files[addition.type];
    const log = await openLog(file, addition.type, { ...this.options, history: this.history });
    const receipt = await log.append(addition.entries);
    const rows = countOf(addition.entries.length, "row");
    this.undoers.push(async () => {
      await log.undo(receipt);
      return `Removed ${rows} from ${path.basename(file)}.`;
    });
    return `Added ${rows} to ${path.basename(file)}.`;
  }

  private async undo(): Promise<string> {
    const undoer = this.undoers.at(-1);
    if (!undoer) throw new FleetlensError("There is nothing to undo.");
    const note = await undoer();
    this.undoers.pop();
    return note;
  }

  private checkNames({ entries }: Addition): void {
    for (const { clusters, nodes } of entries) {
      const series = this.history.series.filter(({ cluster }) => inScope(clusters, cluster));
      refuseUnknown("cluster", clusters, this.history.clusters);
      refuseUnknown("node", nodes, [...new Set(series.map(({ node }) => node))]);
    }
  }
}

function refuseUnknown(
  what: string,
  names: "all" | readonly string[],
  known: readonly string[],
): void {
  const unknown = names === "all" ? undefined : names.find((name) => !inScope(known, name));
  if (unknown !== undefined) throw unknownName(what, unknown, known);
}
