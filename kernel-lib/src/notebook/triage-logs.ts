import path from "node:path";
import { extent } from "d3-array";
import { FleetlensError, messageOf } from "../core/error";
import { countOf, formatDay } from "../core/format";
import { unknownName } from "../core/names";
import type { TableOptions } from "../core/table/options";
import { inScope, type History } from "../fleet/history/history";
import { dismissalOf, matchDismissals, type Dismissal } from "../fleet/incidents/dismissals";
import type { Incident } from "../fleet/incidents/incident";
import { openLog, RowsEdited, type LogFile, type Receipt } from "../io/fleet/log-file";
import { withLogs } from "../io/fleet/with-logs";
import type { Action, Answer, Decision, Decisions } from "../views/triage/protocol";

type Addition = Extract<Decision, { entries: unknown }>;
type Log = Addition["type"] | "dismissed";

/** The incidents that the page lists, and the measurements in which it finds them. */
interface Listed {
  readonly measured: History;
  readonly incidents: readonly Incident[];
}

/** A write that can be undone, and what to say then. */
interface Step {
  readonly log: LogFile;
  readonly receipt: Receipt;
  readonly undone: string;
}

/** The kernel's side of a triage: the files that the notebook named, and what can be undone. */
export class TriageLogs {
  decisions: Decisions = { changes: [], outliers: [], dismissed: [] };
  private dismissals = new Map<string, Dismissal[]>();
  private warnings: string[] = [];
  private readonly steps: Step[] = [];

  constructor(
    private readonly history: History,
    private readonly listed: Listed,
    private readonly files: Readonly<Record<Log, string>>,
    private readonly options: TableOptions,
  ) {}

  async act(action: Action): Promise<Answer> {
    const notes = (await this.read()) ? ["A log was edited meanwhile, and was read again."] : [];
    if (action.type !== "read") {
      notes.push(await (action.type === "undo" ? this.undo() : this.decide(action)));
      await this.read();
    }
    const { decisions, warnings } = this;
    return { decisions, canUndo: this.steps.length > 0, notes, warnings };
  }

  /** Whether the entries differ from those last read. A file that is not there yet has none. */
  async read(): Promise<boolean> {
    const { history, listed, files, options, decisions: before } = this;
    const { changes, outliers } = await withLogs(history, { ...options, ...files });
    const setAside = await withLogs(history, { ...options, changelog: files.dismissed });
    this.dismissals = matchDismissals(listed.measured, listed.incidents, setAside.changes);
    this.decisions = { changes, outliers, dismissed: [...this.dismissals.keys()] };
    this.warnings = this.describeIdle(setAside.changes);
    return JSON.stringify(before) !== JSON.stringify(this.decisions);
  }

  /** A spreadsheet turns the nodes 3/4 into a date, and their incident would be open with no word. */
  private describeIdle(rows: readonly Dismissal[]): string[] {
    const { clusters, time } = this.listed.measured;
    const [first = 0, last = 0] = extent(time);
    const used = new Set([...this.dismissals.values()].flat());
    const idle = rows.filter(
      (row) =>
        !used.has(row) &&
        row.time >= first &&
        row.time <= last &&
        clusters.some((cluster) => inScope(row.clusters, cluster)),
    );
    if (idle.length === 0) return [];
    const days = `${idle.length > 1 ? "the first " : ""}dated ${formatDay(idle[0].time)}`;
    return [
      `No incident here fits ${countOf(idle.length, "row")} of ${path.basename(this.files.dismissed)}, ` +
        `${days}. The incident has changed or is in another metric, or the row's nodes or type are wrong.`,
    ];
  }

  private async decide(decision: Decision): Promise<string> {
    if ("entries" in decision) return this.append(decision);
    const incident = this.listed.incidents.find(({ id }) => id === decision.id);
    if (!incident) throw new FleetlensError("The kernel has no such incident. Run the cell again.");
    const rows = this.dismissals.get(incident.id);
    const name = path.basename(this.files.dismissed);
    if (decision.type === "reopen") {
      if (!rows) return "It was open already.";
      await this.write("dismissed", (log) => log.remove(rows), `Dismissed again, in ${name}.`);
      return `Reopened: removed ${countOf(rows.length, "row")} from ${name}.`;
    }
    if (rows) return "It was dismissed already.";
    const entry = dismissalOf(incident, decision.description);
    await this.write("dismissed", (log) => log.append([entry]), `Removed 1 row from ${name}.`);
    return `Dismissed: added 1 row to ${name}.`;
  }

  private async append(addition: Addition): Promise<string> {
    this.checkNames(addition);
    const name = path.basename(this.files[addition.type]);
    if (this.isLogged(addition)) return `It is in ${name} already.`;
    const rows = countOf(addition.entries.length, "row");
    const undone = `Removed ${rows} from ${name}.`;
    await this.write(addition.type, (log) => log.append(addition.entries), undone);
    return `Added ${rows} to ${name}.`;
  }

  private async write(
    which: Log,
    edit: (log: LogFile) => Promise<Receipt>,
    undone: string,
  ): Promise<void> {
    const kind = which === "dismissed" ? "changelog" : which;
    const log = await openLog(this.files[which], kind, { ...this.options, history: this.history });
    this.steps.push({ log, receipt: await edit(log), undone });
  }

  /** A step that is blocked gives way to the earlier ones. If it may yet succeed, it comes last. */
  private async undo(): Promise<string> {
    const step = this.steps.pop();
    if (!step) throw new FleetlensError("There is nothing to undo.");
    try {
      await step.log.undo(step.receipt);
      return step.undone;
    } catch (error) {
      const next = this.steps.length > 0 ? " The next Undo takes back the decision before." : "";
      if (!(error instanceof RowsEdited)) this.steps.unshift(step);
      throw new FleetlensError(messageOf(error) + next);
    }
  }

  /** Two slow clicks, or two views, may ask for the same rows. */
  private isLogged(addition: Addition): boolean {
    const { changes, outliers } = this.decisions;
    const keyOf = (entry: Addition["entries"][number]): string =>
      JSON.stringify([
        "jobid" in entry ? entry.jobid : entry.time,
        entry.clusters,
        entry.nodes,
        entry.description,
      ]);
    const known = new Set((addition.type === "changelog" ? changes : outliers).map(keyOf));
    return addition.entries.every((entry) => known.has(keyOf(entry)));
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
