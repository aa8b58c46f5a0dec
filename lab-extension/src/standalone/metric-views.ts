import {
  abnormalShare,
  DEFAULT_LOOK,
  detect,
  Explorer,
  histogram,
  initialState,
  network,
  scoreFrames,
  unpackTopology,
  type ClusterData,
  type FleetState,
  type History,
  type Mode,
  type Packed,
  type Result,
  type Settings,
  type SummaryPayload,
} from "../../../kernel-lib/src/browser";
import { createWidget } from "../widgets/mount";
import { createFleet, type FleetWidget } from "../widgets/overview/fleet";
import { button, element, labelled, select, type Choice } from "../widgets/shared/dom";
import type { Widget } from "../widgets/shared/widget";
import { SummaryWidget } from "../widgets/summary/summary";
import { mountLazily } from "./lazy-mount";
import type { Measurements } from "./measurements";
import { section } from "./sections";
import { isSameZoom, type Sight } from "./sight";

type Shown = Sight & { readonly node: string };
/** A figure that can be turned to another sight. */
type Follower = Widget & Pick<FleetWidget, "state" | "update">;
type Create = () => Promise<Widget | Follower>;

/** What the anomaly notebook shows, for one metric of a cluster. */
export class MetricViews {
  readonly metric: string;
  readonly sections: readonly HTMLElement[];
  private readonly removers = new Map<HTMLElement, () => void>();
  private readonly followers = new Map<HTMLElement, Follower>();
  /** The figures that must be made anew when a part of the sight changes. */
  private readonly remakers: { on: "node" | "confidence"; remake: () => void }[] = [];

  constructor(
    private readonly measurements: Measurements,
    private readonly data: ClusterData,
    private sight: Shown,
    private readonly onChange: (change: Partial<Sight>) => void,
  ) {
    this.metric = sight.metric;
    const others = measurements.metrics.filter((name) => name !== this.metric);
    const { topology } = data;
    const modes = ["brutal", "long-term", "raw"] as const;
    this.sections = [
      section("evolution", [this.evolution("brutal"), this.evolution("long-term")]),
      ...modes.map((mode) => section(mode, [this.mount(() => this.heatmap(mode))])),
      section("latest", [this.mount(() => this.latest())]),
      section("share", [this.remadeOn("confidence", () => this.share())]),
      ...(others.length > 0
        ? [
            section(
              "joint",
              this.onRequest(() => this.joint(others)),
            ),
          ]
        : []),
      ...(topology
        ? [
            section(
              "topology",
              this.onRequest(() => [this.network(topology)]),
            ),
          ]
        : []),
    ];
  }

  /** Turns every figure to this node, confidence and zoom. */
  show(sight: Shown): void {
    const before = this.sight;
    this.sight = sight;
    for (const { on, remake } of this.remakers) if (before[on] !== sight[on]) remake();
    for (const follower of this.followers.values()) this.align(follower);
  }

  dispose(): void {
    for (const remove of this.removers.values()) remove();
  }

  private get settings(): Settings {
    return { ...this.data.settings, metrics: [this.metric], confidence: this.sight.confidence };
  }

  private align(follower: Follower): void {
    const { node, confidence, zoom } = this.sight;
    const own = follower.state();
    // A summary holds the measurements of the node that it has opened, and of no other.
    const follows = !(follower instanceof SummaryWidget) && own.selected !== undefined;
    const change = {
      ...(follows && own.selected !== node && { selected: node }),
      ...(own.confidence !== confidence && { confidence }),
      ...(!isSameZoom(own.zoom, zoom) && { zoom }),
    };
    if (Object.keys(change).length > 0) follower.update(change);
  }

  /** Passes on what the reader changed in one figure, if it concerns the others. */
  private readonly tell = (change: Partial<FleetState>): void => {
    const { metrics, selected, confidence, zoom } = change;
    const news = {
      ...(metrics?.length === 1 && metrics[0] !== this.metric && { metric: metrics[0] }),
      ...(selected !== undefined && selected !== this.sight.node && { node: selected }),
      ...(confidence !== undefined && confidence !== this.sight.confidence && { confidence }),
      ...("zoom" in change && !isSameZoom(zoom, this.sight.zoom) && { zoom }),
    };
    if (Object.keys(news).length > 0) this.onChange(news);
  };

  private evolution(mode: Mode): HTMLElement {
    const create = async (): Promise<Follower> => {
      const { node } = this.sight;
      const history = await this.measurements.withNode(node);
      return this.fleet(history, { hasHeatmap: false, mode, selected: node });
    };
    return this.measurements.summaries ? this.remadeOn("node", create) : this.mount(create);
  }

  private async heatmap(mode: Mode): Promise<Follower> {
    const { summaries } = this.measurements;
    if (summaries) return this.summary((await summaries.of(this.metric))[mode]);
    return this.fleet(await this.measurements.all(), { mode });
  }

  private async latest(): Promise<Widget> {
    const { metric, measurements } = this;
    const made = (await measurements.summaries?.of(metric))?.latest;
    if (typeof made === "string") throw new Error(made);
    return createWidget(made ?? histogram(await measurements.all(), { metric }).payload);
  }

  private async share(): Promise<Widget> {
    const { summaries } = this.measurements;
    const isMade = summaries && this.sight.confidence === this.data.settings.confidence;
    return createWidget(
      isMade ? (await summaries.of(this.metric)).share : abnormalShare(await this.brutal()).payload,
    );
  }

  private async brutal(): Promise<Result> {
    return detect(await this.measurements.all(), { ...this.settings, window: 1 });
  }

  private network(packed: Packed): HTMLElement {
    return this.remadeOn("confidence", async () => {
      const topology = unpackTopology(packed);
      const frames = scoreFrames(topology, await this.brutal());
      const title = `${topology.name} · ${this.metric}`;
      return createWidget(network(topology, frames, { title }).payload);
    });
  }

  private joint(others: readonly string[]): HTMLElement[] {
    const host = element("div");
    const pairWith = (other: string): void =>
      void this.mount(async () => {
        const history = await this.measurements.all();
        const metrics = [this.metric, other];
        const given = { ...this.settings, distribution: "f" as const };
        if (!this.measurements.summaries)
          return this.fleet(history, { mode: "brutal", metrics, given });
        const settings = { ...given, metrics, window: 1 };
        return this.summary(
          new Explorer(detect(history, settings), settings, DEFAULT_LOOK).summary(),
        );
      }, host);
    pairWith(others[0]);
    const choices = others.map((name): Choice => [name, name]);
    const choice = labelled("Together with", select(choices, others[0], pairWith));
    return [element("div", { className: "fl-controls" }, choice), host];
  }

  /** Views that need every measurement wait for a click, if those have to be fetched. */
  private onRequest(make: () => HTMLElement[]): HTMLElement[] {
    const { summaries } = this.measurements;
    if (!summaries) return make();
    const label = `Show it (loads ${summaries.megabytes} MB)`;
    const ask: HTMLElement = element(
      "div",
      { className: "fl-controls" },
      button(label, "Load every measurement of this cluster", () => ask.replaceWith(...make())),
    );
    return [ask];
  }

  private fleet(history: History, own: Partial<FleetState>): Follower {
    const { settings } = this;
    const usual = initialState(history, { kind: "overview", settings, look: DEFAULT_LOOK });
    return createFleet(history, { ...usual, zoom: this.sight.zoom, ...own }, this.tell);
  }

  /** The page answers for the summary, as a kernel does in a notebook. */
  private summary(payload: SummaryPayload): Follower {
    const { measurements } = this;
    const { settings, look } = payload;
    const widget = new SummaryWidget(payload, this.tell);
    let last: { history: History; explorer: Explorer } | undefined;
    widget.answerWith(async (query) => {
      // Another metric has summaries of its own, which have taken the place of this one.
      if (!widget.node.isConnected && query.metrics[0] !== this.metric)
        return { grid: payload.grid };
      const { opened } = query;
      const history = await (opened === undefined
        ? measurements.all()
        : measurements.withNode(opened));
      if (last?.history !== history)
        last = { history, explorer: new Explorer(detect(history, settings), settings, look) };
      return last.explorer.answer(query);
    });
    return widget;
  }

  private remadeOn(on: "node" | "confidence", create: Create): HTMLElement {
    const host = this.mount(create);
    this.remakers.push({ on, remake: () => this.mount(create, host) });
    return host;
  }

  private mount(create: Create, host: HTMLElement = element("div")): HTMLElement {
    host.className = "fl-embed";
    this.removers.get(host)?.();
    let isRemoved = false;
    const remove = mountLazily(host, async () => {
      const widget = await create();
      if ("update" in widget && "state" in widget && !isRemoved) {
        this.followers.set(host, widget);
        this.align(widget);
      }
      return widget;
    });
    this.removers.set(host, () => {
      isRemoved = true;
      this.followers.delete(host);
      remove();
    });
    return host;
  }
}
