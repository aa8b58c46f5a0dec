import {
  fromFragment,
  quote,
  toFragment,
  unpackHistory,
  type Address,
  type ClusterData,
  type History,
} from "../../../kernel-lib/src/browser";
import { element, labelled, select, warningBox, type Choice } from "../widgets/shared/dom";
import { embeddedJson } from "./lazy-mount";
import { MetricViews } from "./metric-views";

interface Addressing {
  /** A URL that still works after the report is made again. */
  readonly lasting: (address: Address) => string;
  readonly remember: (address: Address) => void;
}

/** Keeps a cluster's views, its controls and the page's address on the same metric and node. */
export class ClusterPage {
  private readonly data: ClusterData;
  private readonly history: History;
  private readonly nodes: readonly string[];
  private readonly nodeChoice: HTMLSelectElement;
  private readonly link = element("a", {}, "Link to this view");
  private readonly notices = element("div");
  private readonly tabs: HTMLElement | null;
  private views: MetricViews | undefined;

  constructor(
    readonly main: HTMLElement,
    private readonly addressing: Addressing,
  ) {
    this.data = embeddedJson(main) as ClusterData;
    this.history = unpackHistory(this.data.history);
    this.nodes = [...new Set(this.history.series.map(({ node }) => node))];
    const choices = this.nodes.map((node): Choice => [node, node]);
    this.nodeChoice = select(choices, "", (node) => this.show(this.views?.metric, node));
    this.tabs = main.querySelector(".metrics");
  }

  go({ metric, node }: Address): void {
    const knownMetric = this.history.metrics.find(({ name }) => name === metric)?.name;
    const knownNode = this.nodes.find((name) => name === node);
    const lacking = (kind: string, name?: string, known?: string): string[] =>
      name === undefined || name === known ? [] : [`This cluster has no ${kind} ${quote(name)}.`];
    this.show(knownMetric, knownNode);
    const notices = [
      ...lacking("metric", metric, knownMetric),
      ...lacking("node", node, knownNode),
    ];
    this.notices.replaceChildren(...notices.flatMap((notice) => warningBox([notice])));
    if (metric !== undefined || node !== undefined) this.tabs?.scrollIntoView();
  }

  close(): void {
    this.views?.dispose();
    this.views = undefined;
  }

  private show(metric = this.data.metric, chosen?: string): void {
    const node = chosen ?? new Map(this.data.nodes).get(metric) ?? this.nodes[0];
    if (this.views?.metric === metric) this.views.select(node);
    else this.open(metric, node);
    this.nodeChoice.value = node;
    this.notices.replaceChildren();

    const address = { cluster: this.data.settings.cluster, metric, node: chosen };
    this.addressing.remember(address);
    this.link.href = this.addressing.lasting({ ...address, node });
    for (const tab of this.tabs?.querySelectorAll("a") ?? []) {
      const { metric: its } = fromFragment(tab.hash);
      tab.ariaCurrent = its === metric ? "page" : null;
      // A node that the reader chose stays chosen in the other metrics.
      tab.hash = toFragment({ ...address, metric: its });
    }
  }

  private open(metric: string, node: string): void {
    this.close();
    this.views = new MetricViews(this.history, this.data, { metric, node }, (next) =>
      this.show(next.metric, next.node),
    );
    const controls = [labelled("Node", this.nodeChoice), this.link];
    this.main
      .querySelector(".views")
      ?.replaceChildren(
        this.notices,
        element("div", { className: "fl-controls choice" }, ...controls),
        ...this.views.sections,
      );
  }
}
