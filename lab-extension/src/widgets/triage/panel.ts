import {
  boardOf,
  boxesOf,
  countAlarms,
  countOf,
  dated,
  initialState,
  messageOf,
  savedDecisions,
  type Board,
  type Box,
  type Decision,
  type FleetFigure,
  type Incident,
  type TriagePayload,
} from "../../../../kernel-lib/src/browser";
import { createFleet, type FleetWidget } from "../overview/fleet";
import type { Connection } from "../shared/connection";
import { button, element } from "../shared/dom";
import { KernelNotice } from "../shared/kernel-notice";
import type { Widget } from "../shared/widget";
import { Desk } from "./desk";
import { incidentCard } from "./incident-card";
import { IncidentList } from "./list";
import { createMarkForm } from "./mark-form";
import { statusOf } from "./status";

/** The incidents beside the overview. */
export class TriagePanel implements Widget {
  readonly node: HTMLElement;
  private readonly desk: Desk;
  private readonly fleet: FleetWidget;
  private readonly list = new IncidentList(
    (incident) => this.choose(incident),
    ({ cluster, node, metric }) => this.reveal(cluster, node, metric),
  );
  private readonly card = element("div", { className: "fl-incident-card", tabIndex: -1 });
  private readonly notice = new KernelNotice("Until then, no decision is written to a file.");
  private readonly description = element("input", { type: "text" });
  private readonly status = element("div", {
    className: "fl-triage-status",
    role: "status",
    tabIndex: -1,
  });
  private readonly alarms = element("div", { className: "fl-alarms" });
  private readonly undo = button(
    "Undo",
    "Take back the last decision",
    () => void this.act({ type: "undo" }),
  );
  private board: Board;
  private chosenId: string | undefined;
  /** The decisions on screen, as JSON. */
  private shown: string;

  constructor(private readonly payload: TriagePayload) {
    this.desk = new Desk(savedDecisions(payload), () => this.refresh());
    this.board = boardOf(payload, this.desk.decisions);
    this.shown = JSON.stringify([this.desk.decisions, 0]);
    const { history } = this.board;
    const form = createMarkForm(
      history,
      () => this.fleet.state().cluster,
      (make) => this.decide(make),
    );
    const state = initialState(history, { ...payload, kind: "overview" });
    this.fleet = createFleet(history, state, undefined, {
      onChoose: form.choose,
      highlight: (figure) => this.follow(figure),
    });
    // What became of a decision stands between the two places where one is made.
    const outcome = element(
      "div",
      { className: "fl-controls fl-triage-outcome" },
      this.status,
      this.undo,
    );
    const parts = [this.notice.node, this.alarms, this.list.node, this.card, outcome, form.node];
    const side = element("div", { className: "fl-triage-side" }, ...parts);
    this.node = element("div", { className: "fl-widget fl-triage" }, side, this.fleet.node);
    this.list.show(this.board);
    this.refresh();
  }

  connect(connection: Connection | undefined): void {
    this.notice.watch(connection);
    if (connection) void this.desk.connect(connection);
  }

  dispose(): void {
    this.fleet.dispose();
  }

  private get chosen(): Incident | undefined {
    const { open, dismissed, explained } = this.board;
    return [...open, ...dismissed, ...explained].find(({ id }) => id === this.chosenId);
  }

  private choose({ id, cluster, nodes, metrics }: Incident): void {
    this.chosenId = id;
    this.description.value = "";
    this.showChosen();
    this.reveal(cluster, nodes[0], metrics.at(0)?.name);
  }

  private reveal(cluster: string, selected: string, metric?: string): void {
    const metrics = metric === undefined ? this.fleet.state().metrics : [metric];
    this.fleet.update({ cluster, selected, metrics, zoom: undefined });
  }

  private decide(make: () => Decision): void {
    try {
      void this.act(dated(this.board.history, make()));
    } catch (error) {
      this.desk.problem = messageOf(error);
      this.refresh();
      this.status.scrollIntoView({ block: "nearest" });
    }
  }

  private async act(action: Decision | { type: "undo" }): Promise<void> {
    await this.desk.act(action);
    this.status.scrollIntoView({ block: "nearest" });
  }

  private follow(figure: FleetFigure): Box[] {
    this.alarms.textContent = `${countOf(countAlarms(figure.model), "alarm")} on screen`;
    const { chosen } = this;
    return chosen ? boxesOf(figure, chosen) : [];
  }

  private refresh(): void {
    this.status.replaceChildren(...statusOf(this.desk));
    // Otherwise the next key would be one of the notebook's commands.
    if (!this.desk.canUndo && document.activeElement === this.undo) this.status.focus();
    this.undo.disabled = !this.desk.canUndo;
    const { decisions, unsavedCount } = this.desk;
    const json = JSON.stringify([decisions, unsavedCount]);
    if (json === this.shown) return;
    this.shown = json;
    this.board = boardOf(this.payload, decisions);
    this.list.show(this.board, this.unwritten());
    this.showChosen();
    this.fleet.setLogs(decisions);
  }

  private unwritten(): Set<string> {
    if (this.desk.unsavedCount === 0) return new Set();
    const written = boardOf(this.payload, this.desk.saved);
    const moved = (["open", "dismissed", "explained"] as const).flatMap((group) => {
      const ids = new Set(written[group].map(({ id }) => id));
      return this.board[group].filter(({ id }) => !ids.has(id));
    });
    return new Set(moved.map(({ id }) => id));
  }

  private showChosen(): void {
    const { chosen, description } = this;
    this.list.mark(chosen?.id);
    if (!chosen) return;
    const isDismissed = this.board.dismissed.includes(chosen);
    const decide = (decision: Decision): void => this.decide(() => decision);
    if (this.card.contains(document.activeElement)) this.card.focus({ preventScroll: true });
    this.card.replaceChildren(...incidentCard(chosen, isDismissed, description, decide));
  }
}
