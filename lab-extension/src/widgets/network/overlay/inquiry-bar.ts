import { describeEnd, type Route } from "../../../../../kernel-lib/src/browser";
import { element, labelled, select, type Choice } from "../../shared/dom";
import type { NetworkSession, Panel } from "../session";
import type { Inquiry } from "./inquiry";

const INVITATION = "Click two hosts to see the route between them.";

/** A screen reader would repeat a text that is written with every live frame. */
function write(node: HTMLElement, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** The controls that light a job and trace a route, and a line that says what came of them. */
export class InquiryBar implements Panel {
  readonly node: HTMLElement;
  private readonly menu: HTMLSelectElement;
  private readonly hosts = this.field("Hosts to light", "id or hostlist", () => this.lightHosts());
  private readonly from = this.field("Route from", "host", () => this.trace());
  private readonly to = this.field("Route to", "host", () => this.trace());
  private readonly usual = element("span");
  /** Takes the place of the usual line for a while. */
  private readonly passing = element("span");
  /** What the route's fields were last filled from. They are left alone while the user types. */
  private filledFrom: Route | number | undefined;

  constructor(
    private readonly session: NetworkSession,
    private readonly inquiry: Inquiry,
  ) {
    const { jobs } = inquiry.overlays;
    const choices = jobs.map(({ id, label }): Choice => [id, label]);
    this.menu = select([["", "None"], ...choices], "", (id) => {
      this.hosts.value = "";
      inquiry.chooseJob(id);
    });
    const job = jobs.length > 0 ? labelled("Job", this.menu) : element("label", {}, "Job");
    job.append(this.hosts);
    const route = element("label", {}, "Route", this.from, "to", this.to);
    const controls = element("div", { className: "fl-controls" }, job, route);
    const status = element(
      "div",
      { className: "fl-inquiry-status", role: "status" },
      this.usual,
      this.passing,
    );
    this.node = element("div", { className: "fl-inquiry" }, controls, status);
  }

  refresh(): void {
    const { light, origin, refusal } = this.inquiry;
    const id = light?.job.id ?? "";
    if (this.menu.value !== id) this.menu.value = id;
    this.fillRoute();
    const hint = origin === undefined ? "" : "Click another host to see the route to it.";
    write(this.usual, light?.description ?? INVITATION);
    write(this.passing, refusal || hint);
    this.passing.classList.toggle("fl-is-refusal", refusal !== "");
    // A focus takes the place of the job's light, and has a caption of its own.
    this.usual.style.visibility = refusal || hint || this.session.state().focus ? "hidden" : "";
  }

  private fillRoute(): void {
    const { route, origin, refusal } = this.inquiry;
    if ((route ?? origin) === this.filledFrom) return;
    this.filledFrom = route ?? origin;
    if (refusal || [this.from, this.to].some((one) => one === document.activeElement)) return;
    const clicked = origin === undefined ? "" : this.session.topology.nodes[origin].name;
    // With their adapters, so that Enter gives the same route again.
    const sender = route?.cables.at(0)?.ends[0];
    const receiver = route?.finding ? undefined : route?.cables.at(-1)?.ends[1];
    this.from.value = sender ? describeEnd({ ...sender, port: null }) : (route?.from ?? clicked);
    this.to.value = receiver ? describeEnd({ ...receiver, port: null }) : (route?.to ?? "");
  }

  private lightHosts(): void {
    this.inquiry.chooseJob(this.hosts.value.trim());
  }

  private trace(): void {
    const [from, to] = [this.from, this.to].map(({ value }) => value.trim());
    if (from && to) this.inquiry.trace(from, to);
    else this.inquiry.closeRoute();
  }

  /** Acts on Enter, and when it is emptied. */
  private field(name: string, placeholder: string, act: () => void): HTMLInputElement {
    const input = element("input", { type: "search", ariaLabel: name, placeholder });
    input.onkeydown = ({ key }) => {
      if (key === "Enter") act();
    };
    input.oninput = () => {
      if (input.value === "") act();
    };
    return input;
  }
}
