import {
  describeFrame,
  dimAround,
  ELEMENTS,
  emptyShades,
  focusOn,
  hideFiltered,
  NO_FILTERS,
  NO_OVERLAYS,
  Reel,
  shade,
  shownOf,
  SYNTHETIC_LABEL,
  withDerivedCounters,
  type Frame,
  type NetworkLook,
  type Overlays,
  type Shades,
  type Target,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import { button, element } from "../shared/dom";
import { downloadCanvas } from "../shared/download";
import { pageTheme } from "../shared/page-theme";
import { Rig } from "./camera";
import { createFilterBar } from "./filter-bar";
import { FrameLoop } from "./frame-loop";
import { createHeader, createNotes } from "./header";
import { createHotList } from "./hot-list";
import { createInspector } from "./inspector";
import { createLegendBar } from "./legend-bar";
import { FindingsPanel } from "./overlay/findings-panel";
import { Inquiry } from "./overlay/inquiry";
import { InquiryBar } from "./overlay/inquiry-bar";
import { createRoutePanel } from "./overlay/route-panel";
import { createPlayer } from "./player";
import { createScreen, type Screen } from "./screen";
import {
  changedState,
  layoutCache,
  type NetworkSession,
  type NetworkState,
  type Panel,
  type Picture,
} from "./session";
import { snapshot } from "./snapshot";
import { createToolbar } from "./toolbar";
import type { NetworkViewer, StreamStatus, TimeMark } from "./viewer-types";

export interface NetworkContent {
  readonly topology: Topology;
  readonly frames: readonly Frame[];
  readonly look: NetworkLook;
  readonly title?: string;
  readonly overlays?: Overlays;
}

export function createNetworkViewer(content: NetworkContent): NetworkViewer {
  return new Viewer(content);
}

class Viewer implements NetworkViewer, NetworkSession {
  readonly node = element("div", { className: "fl-widget fl-network" });
  readonly topology: Topology;
  readonly reel: Reel;
  private current: NetworkState;
  private readonly title: string;
  private readonly shades: Shades;
  private readonly rig = new Rig();
  private readonly layoutOf: ReturnType<typeof layoutCache>;
  private readonly panels: Panel[] = [];
  private readonly actions = element("span", { className: "fl-save" });
  private readonly side = element("aside", { className: "fl-side" });
  private readonly inquiry: Inquiry;
  private readonly screen: Screen;
  private readonly loop: FrameLoop;
  /** Undefined when it is out of date. A move of the camera alone keeps it. */
  private picture: Picture | undefined;
  private peers: readonly Frame[] = [];
  private theme = pageTheme();

  constructor({ topology, frames, look, title = topology.name, overlays }: NetworkContent) {
    this.topology = topology;
    this.title = title;
    this.layoutOf = layoutCache(topology);
    this.reel = new Reel(
      frames.map((frame) => withDerivedCounters(topology, frame)),
      look.frame,
    );
    this.current = { look, filters: NO_FILTERS };
    this.shades = emptyShades(topology);
    this.inquiry = new Inquiry(this, overlays ?? NO_OVERLAYS);
    this.screen = createScreen(this, this.shades, this.rig);
    this.assemble();
    this.loop = new FrameLoop(this.screen.node, () => this.draw(), {
      onResize: () => {
        if (this.rig.isUntouched) this.screen.viewport?.fit();
        this.loop.invalidate();
      },
      onRestyle: () => {
        this.theme = pageTheme();
        this.update();
      },
    });
    this.rig.onMove(() => this.loop.invalidate());
  }

  state(): NetworkState {
    return this.current;
  }

  update(change: Partial<NetworkState> = {}): void {
    this.current = changedState(this.topology, this.current, change);
    this.picture = undefined;
    this.loop.invalidate();
  }

  visit(target: Target): void {
    this.update({ selected: target, focus: focusOn(this.topology, target) });
  }

  resetView(): void {
    this.screen.showAll();
  }

  onClick(target: Target | undefined): void {
    this.inquiry.click(target);
  }

  push(frame: Frame): Promise<void> {
    this.reel.add(withDerivedCounters(this.topology, frame));
    this.update();
    return this.loop.drawn();
  }

  replace(frame: Frame, peers: readonly Frame[]): void {
    this.reel.reset([withDerivedCounters(this.topology, frame)]);
    this.peers = peers.map((peer) => withDerivedCounters(this.topology, peer));
    this.update();
  }

  setStatus(status: StreamStatus | undefined): void {
    this.node.classList.toggle("fl-is-stale", status?.state === "stale");
    this.update({ status });
  }

  addAction(label: string, title: string, act: () => void): void {
    this.actions.prepend(button(label, title, act));
  }

  addPanel(node: HTMLElement): void {
    this.side.prepend(element("section", { className: "fl-added" }, node));
  }

  addBelow(node: HTMLElement): void {
    this.node.append(node);
  }

  setMarks(marks: readonly TimeMark[]): void {
    this.update({ marks });
  }

  dispose(): void {
    this.rig.land();
    this.loop.dispose();
    this.screen.dispose();
    for (const panel of this.panels) panel.dispose?.();
  }

  private assemble(): void {
    const add = (panel: Panel): HTMLElement => {
      this.panels.push(panel);
      return panel.node;
    };
    const lists = ELEMENTS.map((kind) => add(createHotList(this, kind)));
    const { inquiry } = this;
    const { list, notes } = inquiry.overlays;
    this.side.append(
      add(createRoutePanel(this, inquiry)),
      add(createInspector(this)),
      ...(list ? [add(new FindingsPanel(list, inquiry))] : []),
      ...lists,
    );
    if (this.screen.viewport) this.addAction("PNG", "Save the view as PNG", () => this.savePng());
    this.node.classList.toggle("fl-no-webgl", !this.screen.viewport);
    this.node.append(
      add(createHeader(this, this.title, () => this.isSynthetic())),
      add(createToolbar(this)),
      add(createFilterBar(this)),
      add(new InquiryBar(this, inquiry)),
      element("div", { className: "fl-body" }, this.screen.node, this.side),
      add(createLegendBar(this)),
      element("div", { className: "fl-controls" }, add(createPlayer(this)), this.actions),
      add(createNotes(this, notes)),
    );
  }

  private draw(): void {
    const start = performance.now();
    const { drawCalls, glMilliseconds } = this.screen.draw((this.picture ??= this.compose()));
    const ownMilliseconds = performance.now() - start - glMilliseconds;
    const detail = { time: this.reel.current?.time, drawCalls, ownMilliseconds };
    this.node.dataset.flying = String(this.rig.isFlying);
    this.node.dispatchEvent(new CustomEvent("fl-drawn", { bubbles: true, detail }));
  }

  private compose(): Picture {
    const { topology, reel, shades, theme } = this;
    const { look, filters, focus } = this.current;
    const { marks } = this.inquiry;
    const layout = this.layoutOf(look);
    const shown = shownOf(reel.current, look, [...reel.frames, ...this.peers]);
    shade(shades, topology, shown, theme);
    hideFiltered(shades, topology, layout, shown, filters);
    if (marks.light && !focus) dimAround(marks.light, shades, shown, theme);
    const picture = { shown, shades, layout, theme, marks };
    const active = this.node.querySelector(":focus");
    for (const panel of this.panels) panel.refresh(picture);
    this.screen.load(picture);
    // A button that hides itself would leave the keyboard at the top of the page.
    if (active?.closest("[hidden]")) this.screen.viewport?.canvas.focus({ preventScroll: true });
    return picture;
  }

  private isSynthetic(): boolean {
    const sources = [this.topology, this.inquiry.overlays.list, this.reel.current];
    return sources.some((source) => source?.synthetic);
  }

  private savePng(): void {
    this.draw();
    const { picture, reel, screen } = this;
    if (!picture || !screen.viewport) return;
    const label = this.isSynthetic() ? SYNTHETIC_LABEL : "";
    const subject = [label, this.title, picture.shown.counter?.name].filter(Boolean).join(" · ");
    const caption = [subject, reel.current && describeFrame(reel.current)]
      .filter(Boolean)
      .join(" · ");
    downloadCanvas(
      subject,
      snapshot(screen.viewport.canvas, [caption, this.inquiry.account], picture),
    );
  }
}
