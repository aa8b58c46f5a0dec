import {
  differenceFrame,
  NO_FILTERS,
  shownBeside,
  shownDifference,
  type Frame,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import { Rig } from "../network/camera";
import { createFilterBar } from "../network/filter-bar";
import { FrameLoop } from "../network/frame-loop";
import { createLegendBar } from "../network/legend-bar";
import {
  changedState,
  layoutCache,
  type NetworkState,
  type Panel,
  type Picture,
} from "../network/session";
import { button, checkbox, element, labelled, select, setChoices } from "../shared/dom";
import { pageTheme } from "../shared/page-theme";
import type { Widget } from "../shared/widget";
import { Pane } from "./pane";

export interface Compared {
  readonly label: string;
  readonly frame: Frame;
}

type Pair = readonly [before: Compared, after: Compared];
type Mode = "sides" | "difference";

const INCOMPARABLE = "These two have no counter in the same unit, so they cannot be compared.";
const MODES = [
  ["sides", "Side by side"],
  ["difference", "Difference"],
] as const;

/** Two frames of one topology: side by side, with one range and one camera, or as a difference. */
export class Comparison implements Widget {
  readonly node = element("section", { className: "fl-comparison", ariaLabel: "Comparison" });
  private current: NetworkState = { look: { range: "fixed" }, filters: NO_FILTERS };
  private mode: Mode = "sides";
  private pair: Pair | undefined;
  private pictures: Picture[] | undefined;
  private readonly rig = new Rig();
  private readonly layoutOf: ReturnType<typeof layoutCache>;
  private readonly panes: Pane[];
  private readonly panels: Panel[];
  private readonly loop: FrameLoop;
  private readonly note = element("div", { className: "fl-warning" }, INCOMPARABLE);
  private readonly counters = select([], "", (counter) => {
    const { look, filters } = this.current;
    this.update({ look: { ...look, counter }, filters: { ...filters, bounds: {} } });
  });

  /** It is hidden until it has a pair to show. */
  constructor(private readonly topology: Topology) {
    this.layoutOf = layoutCache(topology);
    this.panes = [0, 1].map(() => new Pane(topology, this.rig, this));
    const [first] = this.panes;
    this.panels = [createFilterBar(first), createLegendBar(first)];
    const [filterBar, legends] = this.panels.map(({ node }) => node);
    const panes = element("div", { className: "fl-panes" }, ...this.panes.map(({ node }) => node));
    this.node.append(this.controls(), filterBar, this.note, panes, legends);
    this.node.hidden = true;
    this.loop = new FrameLoop(panes, () => this.draw(), {
      onResize: () => this.refit(),
      onRestyle: () => this.update(),
    });
    this.rig.onMove(() => this.loop.invalidate());
  }

  /** Undefined hides it. `counter` is the one to start with. */
  show(pair: Pair | undefined, counter: string | undefined = this.current.look.counter): void {
    this.pair = pair;
    this.node.hidden = !pair;
    if (!pair) return;
    const [before, after] = pair;
    const difference = differenceFrame(before.frame, after.frame);
    const names = difference.counters.map(({ name }) => name);
    const chosen = names.find((name) => name === counter) ?? names.at(0);
    setChoices(
      this.counters,
      names.map((name) => [name, name]),
      chosen ?? "",
    );
    if (this.counters.parentElement) this.counters.parentElement.hidden = names.length < 2;
    this.note.hidden = names.length > 0;

    const [first, second] = this.panes;
    const frames = [before.frame, after.frame];
    second.node.hidden = this.mode === "difference";
    second.hold(after.label, frames, 1);
    if (this.mode === "sides") first.hold(before.label, frames, 0);
    else first.hold(`${after.label}  minus  ${before.label}`, [difference], 0);
    const { look, filters } = this.current;
    this.update({ look: { ...look, counter: chosen }, filters: { ...filters, bounds: {} } });
  }

  state(): NetworkState {
    return this.current;
  }

  update(change: Partial<NetworkState> = {}): void {
    this.current = changedState(this.topology, this.current, change);
    this.pictures = undefined;
    this.loop.invalidate();
  }

  dispose(): void {
    this.rig.land();
    this.loop.dispose();
    for (const { screen } of this.panes) screen.dispose();
  }

  private controls(): HTMLElement {
    const modes = select(MODES, this.mode, (mode) => {
      this.mode = mode;
      this.show(this.pair);
      this.refit();
    });
    const spatial = [
      checkbox("Flat", false, (flat) => this.update({ look: { ...this.current.look, flat } })),
      button("Reset view", "Show the whole machine", () => this.panes[0].resetView()),
    ];
    for (const control of spatial) control.classList.add("fl-needs-webgl");
    const choices = [labelled("Compare", modes), labelled("Compared counter", this.counters)];
    const node = element("div", { className: "fl-controls" }, ...choices, ...spatial);
    return node;
  }

  private refit(): void {
    if (this.rig.isUntouched) this.panes[0].screen.viewport?.fit();
    this.loop.invalidate();
  }

  private draw(): void {
    const panes = this.panes.filter(({ node }) => !node.hidden);
    const pictures = (this.pictures ??= this.compose(panes));
    panes.forEach(({ screen }, index) => screen.draw(pictures[index]));
  }

  private compose(panes: readonly Pane[]): Picture[] {
    const { look } = this.current;
    const [layout, theme] = [this.layoutOf(look), pageTheme()];
    const pictures = panes.map((pane) => {
      const { current, frames } = pane.reel;
      if (!current || look.counter === undefined) return pane.paint({ shown: {}, layout, theme });
      const shown =
        this.mode === "sides"
          ? shownBeside(current, frames, look.counter)
          : shownDifference(current, look.counter);
      return pane.paint({ shown, layout, theme });
    });
    for (const panel of this.panels) panel.refresh(pictures[0]);
    return pictures;
  }
}
