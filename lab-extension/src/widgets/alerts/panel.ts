import {
  describeUnlisted,
  factsOf,
  openOn,
  openTableOf,
  titleOf,
  type AlertBoard,
  type AlertBoardPayload,
} from "../../../../kernel-lib/src/browser";
import type { Connection } from "../shared/connection";
import { element, errorBox, syntheticLabel } from "../shared/dom";
import { KernelNotice } from "../shared/kernel-notice";
import { factList } from "../shared/tooltip";
import type { Widget } from "../shared/widget";
import { TablePart } from "../table/table-part";
import { AlertActions } from "./actions";
import { BoardDesk } from "./desk";
import { PlotView } from "./plot-view";
import { AlertTimeline } from "./timeline";

const OPEN_ROWS = 8;
const SENTENCES_UNFOLDED = 3;

/** The open alerts, the timeline of all of them, and the one that is chosen in either. */
export class AlertPanel implements Widget {
  readonly node = element("div", { className: "fl-widget fl-alerts" });
  private readonly desk: BoardDesk;
  private readonly notice = new KernelNotice(
    "Until then, this board can write nothing, and may be out of date.",
  );
  private readonly head = element("div");
  private readonly table = new TablePart({
    name: "Open alerts",
    pageSize: OPEN_ROWS,
    onChoose: (row) => this.choose(openOn(this.desk.board)[row].id),
  });
  private readonly timeline: AlertTimeline;
  private readonly words = element("div");
  private readonly plot: PlotView;
  private readonly actions: AlertActions;
  private readonly card = element("div", { className: "fl-alert-card" });
  /** For a board with no alert, which has no card to say it in. */
  private readonly problem = element("div");
  private shown: AlertBoard | undefined;
  private chosenId: string | undefined;

  constructor(payload: AlertBoardPayload) {
    this.desk = new BoardDesk(payload, () => this.refresh());
    this.timeline = new AlertTimeline(this.desk.board, (id) => this.choose(id));
    this.plot = new PlotView(this.desk);
    this.actions = new AlertActions(this.desk, payload.files);
    this.card.append(this.words, this.plot.node, this.actions.node);
    this.node.append(
      this.notice.node,
      this.head,
      this.table.node,
      this.timeline.node,
      this.card,
      this.problem,
    );
    // If an action made the board shorter, the second click of a double click would hit the next cell.
    this.actions.node.onpointerdown = () =>
      (this.node.style.minHeight = `${this.node.offsetHeight}px`);
    this.node.onpointerleave = () => (this.node.style.minHeight = "");
    this.refresh();
  }

  connect(connection: Connection | undefined): void {
    this.notice.watch(connection);
    // The chosen plot may be one that only the kernel has.
    if (connection) void this.desk.connect(connection).then(() => this.choose(this.chosenId));
  }

  dispose(): void {
    this.timeline.dispose();
    this.plot.dispose();
  }

  private refresh(): void {
    const { board, problem } = this.desk;
    const chosen = board.alerts.find(({ id }) => id === this.chosenId);
    this.problem.replaceChildren(
      ...(problem && board.alerts.length === 0 ? [errorBox(problem)] : []),
    );
    if (board === this.shown) return chosen && this.actions.show(chosen);
    this.shown = board;
    this.head.replaceChildren(...headOf(board));
    this.table.node.hidden = openOn(board).length === 0;
    this.table.show(openTableOf(board));
    this.timeline.show(board);
    this.choose((chosen ?? board.alerts.at(0))?.id);
  }

  private choose(id: string | undefined): void {
    const { board } = this.desk;
    const alert = board.alerts.find((one) => one.id === id);
    const row = openOn(board).findIndex((one) => one.id === id);
    this.chosenId = id;
    this.table.mark(row < 0 ? undefined : row);
    this.timeline.mark(id);
    this.card.hidden = !alert;
    if (!alert) return;
    const title = element("div", { className: "fl-heading" }, titleOf(alert, board));
    this.words.replaceChildren(title, factList(factsOf(alert)));
    this.plot.show(alert);
    this.actions.show(alert);
  }
}

function headOf(board: AlertBoard): HTMLElement[] {
  return [
    ...syntheticLabel(board.synthetic),
    element("div", { className: `fl-alert-headline fl-${board.tone}` }, board.headline),
    ...sentences(board.judged, "fl-alert-judged", "What was judged"),
    ...sentences(
      [...board.notes, describeUnlisted(board)].filter(Boolean),
      "fl-warning",
      "What was left out",
    ),
  ];
}

/** The first few, and a fold for the rest. */
function sentences(texts: readonly string[], className: string, subject: string): HTMLElement[] {
  const lines = texts.map((text) => element("div", {}, text));
  const rest = lines.splice(SENTENCES_UNFOLDED);
  const fold = element(
    "details",
    {},
    element("summary", {}, `${subject}: ${rest.length} more`),
    ...rest,
  );
  return lines.length > 0
    ? [element("div", { className }, ...lines, ...(rest.length > 0 ? [fold] : []))]
    : [];
}
