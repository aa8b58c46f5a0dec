import {
  addTimeline,
  Column,
  countOf,
  FIGURE_PADDING,
  latestFirst,
  TIMELINE_ROWS,
  titleOf,
  type AlertBoard,
  type BoardAlert,
  type Box,
  type Drawing,
  type Surface,
} from "../../../../kernel-lib/src/browser";
import { element, placeAt } from "../shared/dom";
import { Pager, positionAfter } from "../shared/pager";
import { Stage } from "../shared/stage";

interface TimelineFigure extends Drawing {
  readonly rows: readonly { readonly alert: BoardAlert; readonly box: Box }[];
}

/** Every alert as a bar. An element lies over each row, for the pointer and the keyboard. */
export class AlertTimeline {
  private readonly stage = new Stage((surface) => this.draw(surface), {
    onDrawn: () => this.layRows(),
  });
  private readonly pager = new Pager(TIMELINE_ROWS, () => this.stage.redraw());
  private readonly heading = element("strong");
  private readonly rows = element("div", { role: "listbox", ariaLabel: "All alerts over time" });
  readonly node = element(
    "div",
    {},
    element("div", { className: "fl-controls" }, this.heading, this.pager.node),
    element("div", { className: "fl-alert-timeline" }, this.stage.node, this.rows),
  );
  private order: BoardAlert[] = [];
  private chosen: string | undefined;

  constructor(
    private board: AlertBoard,
    private readonly onChoose: (id: string) => void,
  ) {}

  show(board: AlertBoard): void {
    this.board = board;
    this.order = latestFirst(board);
    this.node.hidden = this.order.length === 0;
    this.heading.textContent = `${countOf(this.order.length, "alert")} over time`;
    this.stage.redraw();
  }

  /** Shows an alert as the chosen one, and turns to its page. */
  mark(id: string | undefined): void {
    if (id === this.chosen) return;
    this.chosen = id;
    if (this.stage.figure?.rows.some(({ alert }) => alert.id === id)) return this.layRows();
    this.pager.turnTo(Math.max(this.position, 0));
    this.stage.redraw();
  }

  dispose(): void {
    this.stage.dispose();
  }

  private get position(): number {
    return this.order.findIndex(({ id }) => id === this.chosen);
  }

  private draw(surface: Surface): TimelineFigure {
    const shown = this.pager.slice(this.order);
    const figure = new Column(surface);
    const boxes = addTimeline(figure, this.board, shown);
    const rows = shown.map((alert, index) => ({ alert, box: boxes[index] }));
    return { ...figure.finish(), description: "A timeline of the alerts", rows };
  }

  private layRows(): void {
    const hadFocus = this.rows.contains(document.activeElement);
    const rows = this.stage.figure?.rows.map(({ alert, box }) => this.rowOf(alert, box)) ?? [];
    this.rows.replaceChildren(...rows);
    const entry = rows.find(({ ariaSelected }) => ariaSelected === "true") ?? rows.at(0);
    if (entry) entry.tabIndex = 0;
    if (hadFocus) entry?.focus();
  }

  private rowOf(alert: BoardAlert, box: Box): HTMLElement {
    const title = titleOf(alert, this.board);
    const row = element("div", {
      role: "option",
      title,
      ariaLabel: `${title} (${alert.resolved === null ? "open" : "resolved"})`,
      ariaSelected: String(alert.id === this.chosen),
      tabIndex: -1,
      onclick: () => this.onChoose(alert.id),
      onkeydown: (event) => {
        // While a page is being drawn, the focus is still on a row of the last one.
        const isSettled = this.stage.node.ariaBusy === "false";
        const from = isSettled ? this.order.indexOf(alert) : this.position;
        const next = positionAfter(event, from, this.order.length, this.pager);
        if (next === undefined) return;
        event.preventDefault();
        this.onChoose(this.order[next].id);
      },
    });
    placeAt(row, { ...box, top: box.top + FIGURE_PADDING, width: box.width + 2 * FIGURE_PADDING });
    return row;
  }
}
