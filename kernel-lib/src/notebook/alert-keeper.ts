import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { FleetlensError } from "../core/error";
import { alerts, type AlertOptions } from "../diagnose/alerts";
import type { Alerts } from "../fleet/alerts/alert";
import { withEntries, type History } from "../fleet/history/history";
import { NO_ACKNOWLEDGEMENTS } from "../fleet/told/acknowledgements";
import {
  acceptAlert,
  acknowledge,
  readAcknowledgements,
  unacknowledge,
} from "../io/fleet/acknowledge";
import { withLogs } from "../io/fleet/with-logs";
import { buildBoard } from "../views/alerts/build-board";
import { Plotter } from "../views/alerts/build-plots";
import type { BoardAction, BoardAnswer } from "../views/alerts/protocol";
import type { AlertBoard, Plot, Subject } from "../views/alerts/stored";
import { pack } from "../views/shared/pack";
import type { Packed } from "../views/shared/view";

interface Files {
  readonly state?: string;
  readonly changelog?: string;
}

/** What follows from one reading of the changelog. */
interface Finding {
  readonly history: History;
  readonly found: Alerts;
  readonly plotter: Plotter;
  storedPlots?: Packed;
}

/** The kernel's side of an alert board: the alerts, and the two files that the notebook named. */
export class AlertKeeper {
  private constructor(
    private readonly history: History,
    private readonly options: AlertOptions,
    private readonly files: Files,
    private finding: Finding,
    public board: AlertBoard,
  ) {}

  static async open(history: History, options: AlertOptions, files: Files): Promise<AlertKeeper> {
    const finding = find(await withChangelog(history, files), options);
    return new AlertKeeper(history, options, files, finding, await boardOf(finding, files));
  }

  plot(subject: Subject): Plot {
    return this.finding.plotter.plot(subject);
  }

  storedPlots(): Packed {
    return (this.finding.storedPlots ??= pack(this.finding.plotter.storedPlots(this.board)));
  }

  async act(action: BoardAction): Promise<BoardAnswer> {
    const notes = (await this.read()) ? ["A file was changed meanwhile, and was read again."] : [];
    if (action.type !== "read") {
      notes.push(await this.write(action));
      await this.read();
      const isOpen = this.finding.found.open.some(({ alert }) => alert === action.alert);
      if (action.type === "accept" && isOpen) notes.push("The alert is still open.");
    }
    return { board: this.board, notes };
  }

  /** Whether the board has changed. The alerts are found again only if the changelog has. */
  private async read(): Promise<boolean> {
    const history = await withChangelog(this.history, this.files);
    const isSame = isDeepStrictEqual(history.changes, this.finding.history.changes);
    const finding = isSame ? this.finding : find(history, this.options);
    const [before, board] = [this.board, await boardOf(finding, this.files)];
    [this.finding, this.board] = [finding, board];
    return !isDeepStrictEqual(before, board);
  }

  private async write(action: Exclude<BoardAction, { type: "read" }>): Promise<string> {
    const { history, found } = this.finding;
    const alert = found.open.find(({ alert }) => alert === action.alert);
    if (!alert) throw new FleetlensError("This alert is no longer open, so nothing was written.");
    const option = action.type === "accept" ? "changelog" : "state";
    const file = this.files[option];
    if (!file) throw new FleetlensError(`Give alertBoard the option ${option}, and run it again.`);
    const name = path.basename(file);
    switch (action.type) {
      case "accept":
        await acceptAlert(file, alert, { history, reason: action.reason });
        return `Accepted: added a row to ${name}.`;
      case "acknowledge":
        await acknowledge(file, alert, { reason: action.reason, until: action.until });
        return `Acknowledged in ${name}.`;
      case "unacknowledge":
        await unacknowledge(file, alert);
        return `Removed the acknowledgement from ${name}.`;
    }
  }
}

function find(history: History, options: AlertOptions): Finding {
  const found = alerts(history, options);
  return { history, found, plotter: new Plotter(history, found) };
}

async function boardOf({ found }: Finding, { state }: Files): Promise<AlertBoard> {
  return buildBoard(found, state ? await readAcknowledgements(state, found) : NO_ACKNOWLEDGEMENTS);
}

/** The history may have been read with this very file, so an entry in both counts once. */
async function withChangelog(history: History, { changelog }: Files): Promise<History> {
  const { changes } = await withLogs(history, { changelog });
  const entries = new Map(
    [...history.changes, ...changes].map((one) => [JSON.stringify(one), one]),
  );
  const inOrder = [...entries.values()].sort((a, b) => a.time - b.time);
  return withEntries(history, { changes: inOrder, outliers: history.outliers });
}
