import {
  countOf,
  openSummary,
  VIEW_METHOD,
  type History,
  type SummaryPayload,
  type SummaryState,
} from "../../../../kernel-lib/src/browser";
import { createControls, type Controls } from "../overview/controls";
import { createFleet, type FleetWidget } from "../overview/fleet";
import type { Connection } from "../shared/connection";
import { button, element, errorBox, stepButton } from "../shared/dom";
import { KernelNotice } from "../shared/kernel-notice";
import type { Widget } from "../shared/widget";
import { GridView } from "./grid-view";
import { Navigator, type Ask } from "./navigator";

const NO_KERNEL = "This is the saved summary. Run its cell to zoom, filter or open a node.";

/** An overview whose measurements stay in the kernel until few enough are asked for. */
export class SummaryWidget implements Widget {
  readonly node = element("div", { className: "fl-widget fl-summary" });
  private readonly navigator: Navigator;
  private readonly grid: GridView;
  private controls: Controls;
  private detail: { history: History; widget: FleetWidget } | undefined;
  private isDisposed = false;
  private told: SummaryState;
  private readonly status = element("span", { className: "fl-help", role: "status" });
  private readonly notice = new KernelNotice();
  private readonly failure = element("div");
  private readonly backButtons = [
    stepButton("Back", "Go back to the last summary", () => this.back(false)),
    button("Whole summary", "Go back to the first summary", () => this.back(true)),
  ];

  constructor(
    payload: SummaryPayload,
    private readonly onUpdate?: (change: Partial<SummaryState>) => void,
  ) {
    const home = openSummary(payload);
    this.told = home.state;
    this.navigator = new Navigator(home, () => this.refresh());
    this.grid = new GridView(home, (change) => void this.navigator.request(change));
    this.controls = this.createControls();
    const bar = element("div", { className: "fl-controls" }, ...this.backButtons, this.status);
    this.node.append(this.notice.node, this.controls.node, bar, this.failure, this.grid.node);
    this.refresh();
  }

  connect(connection: Connection | undefined): void {
    if (!connection) return;
    this.notice.watch(connection, () => {
      this.navigator.ask = undefined;
      this.refresh();
    });
    if (connection.closeReason !== undefined) return;
    this.answerWith(async (query) => (await connection.request(VIEW_METHOD, query)).value);
  }

  answerWith(ask: Ask): void {
    this.navigator.ask = ask;
    const { selected } = this.navigator.wanted;
    if (selected === undefined) this.refresh();
    else void this.navigator.request({ opened: selected });
  }

  state(): SummaryState {
    return this.navigator.wanted;
  }

  /** Goes where another summary of the same measurements was. */
  resume(state: SummaryState): void {
    void this.navigator.request(state);
    this.resetControls();
    this.refreshControls();
  }

  update(change: Partial<SummaryState>): void {
    void this.navigator.request(change);
  }

  dispose(): void {
    this.isDisposed = true;
    this.grid.dispose();
    this.detail?.widget.dispose();
  }

  private createControls(): Controls {
    const { navigator } = this;
    return createControls({
      history: navigator.home.grid,
      state: () => navigator.wanted,
      update: (change) => {
        if (change.bands === undefined) {
          return void navigator.request("zoom" in change ? { ...change, rows: undefined } : change);
        }
        navigator.amend(change);
        this.detail?.widget.update(change);
        this.refresh();
      },
    });
  }

  private back(allTheWay: boolean): void {
    this.navigator.back({ allTheWay });
    this.resetControls();
    this.refreshControls();
  }

  private resetControls(): void {
    const controls = this.createControls();
    this.controls.node.replaceWith(controls.node);
    this.controls = controls;
  }

  private refresh(): void {
    if (this.isDisposed) return;
    const { place, failure, isWaiting } = this.navigator;
    this.failure.replaceChildren(...(failure === undefined ? [] : [errorBox(failure)]));
    if (failure !== undefined) this.resetControls();
    this.node.ariaBusy = String(isWaiting);
    if (this.detail && !("history" in place && place.history === this.detail.history)) {
      this.detail.widget.dispose();
      this.detail.widget.node.remove();
      this.detail = undefined;
    }
    this.grid.node.hidden = !("grid" in place);
    if (!("grid" in place)) this.detail ??= this.openDetail(place.history, place.state);
    else if (!isWaiting) this.grid.show(place);
    this.refreshControls();
  }

  private openDetail(
    history: History,
    state: SummaryState,
  ): { history: History; widget: FleetWidget } {
    const follow = (change: Partial<SummaryState>): void => {
      this.navigator.amend(change);
      this.controls.refresh();
      this.tell();
    };
    // The kernel has applied the filter.
    const widget = createFleet(history, { ...state, nodes: "" }, follow, { hasControls: false });
    this.node.append(widget.node);
    return { history, widget };
  }

  private refreshControls(): void {
    const { ask, isHome } = this.navigator;
    this.controls.refresh();
    const needKernel = ":is(input, select, button):not(.fl-bands *)";
    for (const control of this.controls.node.querySelectorAll<HTMLInputElement>(needKernel)) {
      control.disabled = !ask;
    }
    for (const back of this.backButtons) back.disabled = isHome;
    this.status.textContent = this.describe();
    this.tell();
  }

  /** Going back after a failed request is not the reader's doing, so it is not told. */
  private tell(): void {
    const { wanted, failure } = this.navigator;
    const keys = Object.keys({ ...this.told, ...wanted }) as (keyof SummaryState)[];
    const changed = keys.filter((key) => wanted[key] !== this.told[key]);
    this.told = wanted;
    if (failure === undefined && changed.length > 0)
      this.onUpdate?.(Object.fromEntries(changed.map((key) => [key, wanted[key]])));
  }

  private describe(): string {
    const { ask, isWaiting, place } = this.navigator;
    if (isWaiting) return "Loading…";
    if ("history" in place) {
      const nodes = new Set(place.history.series.map(({ node }) => node));
      return `Every measurement of ${countOf(nodes.size, "node")}.`;
    }
    return ask ? "Drag to zoom in time and over rows. Click a cell to open its node." : NO_KERNEL;
  }
}
