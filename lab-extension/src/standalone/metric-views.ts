import {
  abnormalShare,
  DEFAULT_LOOK,
  detect,
  histogram,
  initialState,
  network,
  scoreFrames,
  unpackTopology,
  type ClusterData,
  type FleetState,
  type History,
  type Packed,
  type Result,
  type Settings,
  type View,
} from "../../../kernel-lib/src/browser";
import { createWidget } from "../widgets/mount";
import { createFleet, type FleetWidget } from "../widgets/overview/fleet";
import { element, labelled, select, type Choice } from "../widgets/shared/dom";
import type { Widget } from "../widgets/shared/widget";
import { mountLazily } from "./lazy-mount";
import { section } from "./sections";

interface Selection {
  readonly metric: string;
  readonly node: string;
}

/** What the anomaly notebook shows, for one metric of a cluster. */
export class MetricViews {
  readonly metric: string;
  readonly sections: readonly HTMLElement[];
  private node: string;
  private readonly settings: Settings;
  private readonly removers = new Map<HTMLElement, () => void>();
  private readonly fleets = new Map<HTMLElement, FleetWidget>();

  constructor(
    private readonly history: History,
    { settings, topology }: ClusterData,
    { metric, node }: Selection,
    private readonly onSelect: (selection: Selection) => void,
  ) {
    this.metric = metric;
    this.node = node;
    this.settings = { ...settings, metrics: [metric] };
    const others = history.metrics.map(({ name }) => name).filter((name) => name !== metric);
    this.sections = [
      section("evolution", [
        this.fleet({ hasHeatmap: false, mode: "brutal" }),
        this.fleet({ hasHeatmap: false, mode: "long-term" }),
      ]),
      section("brutal", [this.fleet({ mode: "brutal" })]),
      section("long-term", [this.fleet({ mode: "long-term" })]),
      section("raw", [this.fleet({ mode: "raw" })]),
      section("latest", [this.view(() => histogram(history, { metric }))]),
      section("share", [this.view(() => abnormalShare(this.brutal()))]),
      ...(others.length > 0 ? [section("joint", this.joint(others))] : []),
      ...(topology ? [section("topology", [this.view(() => this.network(topology))])] : []),
    ];
  }

  /** Turns every open evolution to this node. */
  select(node: string): void {
    this.node = node;
    for (const fleet of this.fleets.values()) {
      if (![undefined, node].includes(fleet.state().selected)) fleet.update({ selected: node });
    }
  }

  dispose(): void {
    for (const remove of this.removers.values()) remove();
  }

  private brutal(): Result {
    const { metrics, ...options } = this.settings;
    return detect(this.history, { ...options, metric: metrics, window: 1 });
  }

  private network(packed: Packed): View {
    const topology = unpackTopology(packed);
    const frames = scoreFrames(topology, this.brutal());
    return network(topology, frames, { title: `${topology.name} · ${this.metric}` });
  }

  private joint(others: readonly string[]): HTMLElement[] {
    const host = element("div");
    const pairWith = (other: string): void => {
      const given = { ...this.settings, distribution: "f" as const };
      this.fleet({ mode: "brutal", metrics: [this.metric, other], given }, host);
    };
    pairWith(others[0]);
    const choices = others.map((name): Choice => [name, name]);
    const choice = labelled("Together with", select(choices, others[0], pairWith));
    return [element("div", { className: "fl-controls" }, choice), host];
  }

  private fleet(own: Partial<FleetState>, host: HTMLElement = element("div")): HTMLElement {
    const { history, settings } = this;
    return this.mount(host, () => {
      const usual = initialState(history, { kind: "overview", settings, look: DEFAULT_LOOK });
      const selected = own.hasHeatmap === false ? this.node : undefined;
      const fleet = createFleet(history, { ...usual, selected, ...own }, (change) => {
        const metric = change.metrics?.length === 1 ? change.metrics[0] : this.metric;
        const node = change.selected ?? this.node;
        if (metric !== this.metric || node !== this.node) this.onSelect({ metric, node });
      });
      this.fleets.set(host, fleet);
      return fleet;
    });
  }

  private view(make: () => View): HTMLElement {
    return this.mount(element("div"), () => createWidget(make().payload));
  }

  private mount(host: HTMLElement, create: () => Widget | Promise<Widget>): HTMLElement {
    host.className = "fl-embed";
    this.removers.get(host)?.();
    this.removers.set(host, mountLazily(host, create));
    return host;
  }
}
