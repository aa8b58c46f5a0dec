import {
  formatConfidence,
  fromFragment,
  toFragment,
  type Address,
  type ClusterData,
} from "../../../kernel-lib/src/browser";
import { element, labelled, select, type Choice } from "../widgets/shared/dom";
import { CopyLink } from "./copy-link";
import { embeddedJson } from "./lazy-mount";
import { measurementsOf, type Measurements } from "./measurements";
import { MetricViews } from "./metric-views";
import { addressOf, sightAt, type Sight } from "./sight";

interface Addressing {
  /** A URL that still works after the report is made again. */
  readonly lasting: (address: Address) => string;
  readonly remember: (address: Address) => void;
}

/** Keeps a cluster's views, its controls and the page's address on the same sight. */
export class ClusterPage {
  private readonly data: ClusterData;
  private readonly measurements: Measurements;
  private readonly nodeChoice: HTMLSelectElement;
  private readonly link = new CopyLink();
  private readonly notices = element("div", { role: "alert" });
  private readonly otherConfidence = element("p", { className: "note" });
  private readonly tabs: HTMLElement | null;
  private sight: Sight;
  private views: MetricViews | undefined;

  constructor(
    readonly main: HTMLElement,
    private readonly addressing: Addressing,
  ) {
    this.data = embeddedJson(main) as ClusterData;
    this.measurements = measurementsOf(this.data);
    this.sight = sightAt({}, this.data, this.measurements).sight;
    const choices = this.measurements.nodes.map((node): Choice => [node, node]);
    this.nodeChoice = select(choices, "", (node) => this.change({ node }));
    this.tabs = main.querySelector(".metrics");
  }

  go(address: Address): void {
    const { sight, notices } = sightAt(address, this.data, this.measurements);
    this.show(sight);
    this.notices.append(...notices.map((text) => element("p", { className: "unknown" }, text)));
    if (toFragment({ ...address, cluster: undefined }) !== "#") this.tabs?.scrollIntoView();
  }

  close(): void {
    this.views?.dispose();
    this.views = undefined;
  }

  private change(change: Partial<Sight>): void {
    this.show({ ...this.sight, ...change });
  }

  private show(sight: Sight): void {
    this.sight = sight;
    const { data, measurements } = this;
    const node = sight.node ?? new Map(data.nodes).get(sight.metric) ?? measurements.nodes[0];
    const shown = { ...sight, node };
    if (this.views?.metric === sight.metric) this.views.show(shown);
    else this.open(shown);
    this.nodeChoice.value = node;
    this.notices.replaceChildren();
    this.otherConfidence.hidden = sight.confidence === data.settings.confidence;
    this.otherConfidence.textContent =
      `The figures use a confidence of ${formatConfidence(sight.confidence)}, ` +
      `and the status above ${formatConfidence(data.settings.confidence)}.`;

    const address = addressOf(sight, data);
    this.addressing.remember(address);
    this.link.pointTo(this.addressing.lasting({ ...address, node }));
    for (const tab of this.tabs?.querySelectorAll("a") ?? []) {
      const { metric } = fromFragment(tab.hash);
      tab.ariaCurrent = metric === sight.metric ? "page" : null;
      // What the reader chose stays chosen in the other metrics.
      tab.hash = toFragment({ ...address, metric });
    }
  }

  private open(sight: Sight & { node: string }): void {
    this.close();
    this.views = new MetricViews(this.measurements, this.data, sight, (change) =>
      this.change(change),
    );
    const controls = [labelled("Node", this.nodeChoice), ...this.link.nodes];
    this.main
      .querySelector(".views")
      ?.replaceChildren(
        this.notices,
        element("div", { className: "fl-controls choice" }, ...controls),
        this.otherConfidence,
        ...this.views.sections,
      );
  }
}
