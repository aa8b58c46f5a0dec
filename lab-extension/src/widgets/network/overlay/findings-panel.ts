import {
  describeKind,
  formatCount,
  MOST_MARKED,
  severityInk,
  type FindingList,
  type ListedFinding,
} from "../../../../../kernel-lib/src/browser";
import { actingOnce, element, select, type Choice } from "../../shared/dom";
import { Pager, positionAfter } from "../../shared/pager";
import type { Panel, Picture } from "../session";
import type { Inquiry } from "./inquiry";

const PAGE_SIZE = 20;
const ALL_KINDS = "";
const SOME_MARKED = `The picture marks ${MOST_MARKED} of them, and any that you open.`;

/** The findings, a page at a time. The one that is picked opens to its evidence and remedy. */
export class FindingsPanel implements Panel {
  readonly node: HTMLElement;
  private readonly pager = new Pager(PAGE_SIZE, () => this.fill());
  private readonly rows = element("ol", { className: "fl-finding-list" });
  private readonly heads = new Map<number, HTMLButtonElement>();
  /** The indices of the findings of the chosen kind. */
  private listed: number[];

  constructor(
    private readonly list: FindingList,
    private readonly inquiry: Inquiry,
  ) {
    const { title, summary, findings, notes, job } = list;
    this.listed = [...findings.keys()];
    this.node = element(
      "section",
      { className: "fl-findings", ariaLabel: title },
      element("strong", {}, title),
      element("p", {}, summary),
      ...(findings.length > PAGE_SIZE ? [this.browser()] : []),
      ...(findings.length > MOST_MARKED
        ? [element("p", { className: "fl-muted" }, SOME_MARKED)]
        : []),
      this.rows,
      ...(job?.exclude ? [exclusion(job.exclude)] : []),
      ...(notes.length > 0 ? [caveats(notes)] : []),
    );
    this.fill();
  }

  refresh({ theme }: Picture): void {
    for (const severity of ["fault", "notice"] as const) {
      this.node.style.setProperty(`--fl-${severity}-ink`, severityInk(severity, theme));
    }
    this.showPicked();
  }

  private browser(): HTMLElement {
    const { findings } = this.list;
    const choice = (kind: string): Choice => [
      kind,
      `${kind || "All"} (${formatCount(this.indicesOf(kind).length)})`,
    ];
    const kinds = new Set([ALL_KINDS, ...findings.map(({ kind }) => kind)]);
    const menu = select([...kinds].map(choice), ALL_KINDS, (kind) => {
      this.listed = this.indicesOf(kind);
      this.pager.turnTo(0);
      this.fill();
    });
    menu.ariaLabel = "Kind of finding";
    return element("div", { className: "fl-controls" }, menu, this.pager.node);
  }

  private indicesOf(wanted: string): number[] {
    return this.list.findings.flatMap(({ kind }, index) =>
      wanted === ALL_KINDS || kind === wanted ? index : [],
    );
  }

  private fill(): void {
    this.heads.clear();
    this.rows.replaceChildren(...this.pager.slice(this.listed).map((index) => this.row(index)));
    this.showPicked();
  }

  private row(index: number): HTMLElement {
    const finding = this.list.findings[index];
    const head = element(
      "button",
      { type: "button" },
      element("span", { className: `fl-badge fl-is-${finding.severity}` }, String(index + 1)),
      element("span", { className: "fl-finding-subject" }, finding.subject),
      element("span", { className: "fl-muted" }, describeKind(finding)),
    );
    actingOnce(head).onclick = () =>
      this.inquiry.picked?.index === index ? this.inquiry.closeFinding() : this.inquiry.pick(index);
    head.onkeydown = (event) => this.onKey(event, index);
    this.heads.set(index, head);
    return element("li", {}, head, account(finding));
  }

  private showPicked(): void {
    const picked = this.inquiry.picked?.index;
    for (const [index, head] of this.heads) {
      const opens = index === picked && head.ariaExpanded !== "true";
      head.ariaExpanded = String(index === picked);
      if (opens) head.parentElement?.scrollIntoView({ block: "nearest" });
    }
  }

  private onKey(event: KeyboardEvent, index: number): void {
    if (event.key === "Escape") return this.inquiry.closeFinding();
    const { listed, pager } = this;
    const from = listed.indexOf(index);
    const position = positionAfter(event, from, listed.length, pager);
    // Enter and the space bar are the button's own.
    if (position === undefined || ["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    this.inquiry.pick(listed[position]);
    pager.turnTo(position);
    this.fill();
    this.heads.get(listed[position])?.focus();
  }
}

function account({ evidence, remedy }: ListedFinding): HTMLElement {
  return element(
    "div",
    { className: "fl-finding-account" },
    ...evidence.map((sentences) => element("p", {}, sentences)),
    element("p", {}, element("strong", {}, "What to try: "), remedy),
  );
}

function exclusion(hostlist: string): HTMLElement {
  return element("p", {}, "For the next run: ", element("code", {}, `--exclude='${hostlist}'`));
}

function caveats(notes: readonly string[]): HTMLElement {
  return element(
    "div",
    { className: "fl-caveats" },
    element("strong", {}, "Not checked, or not certain"),
    element("ul", { className: "fl-muted" }, ...notes.map((note) => element("li", {}, note))),
  );
}
