import {
  formatDay,
  type AlertBoardPayload,
  type BoardAction,
  type BoardAlert,
} from "../../../../kernel-lib/src/browser";
import { button, element, errorBox, labelled } from "../shared/dom";
import type { BoardDesk } from "./desk";

const NO_KERNEL = "To acknowledge or accept an alert, run this board's cell.";
const ACCEPTING: Partial<Record<BoardAlert["kind"], string>> = {
  silent: "Accept as retired",
  failed: "Accept the failures",
};
const WEEK = 7 * 86_400_000;

/** Acknowledges or accepts the chosen alert, and says what became of that. */
export class AlertActions {
  private readonly reason = element("input", { type: "text", required: true, pattern: ".*\\S.*" });
  private readonly until = element("input", { type: "date", required: true });
  private readonly acknowledge = this.action([this.reason, this.until], (alert) => ({
    type: "acknowledge",
    alert,
    reason: this.reason.value.trim(),
    until: this.until.value,
  }));
  private readonly withdraw = this.action([], (alert) => ({ type: "unacknowledge", alert }));
  private readonly accept = this.action([this.reason], (alert) => ({
    type: "accept",
    alert,
    reason: this.reason.value.trim(),
  }));
  private readonly fields = element("div", { className: "fl-controls" });
  private readonly status = element("div", {
    className: "fl-alert-status",
    role: "status",
    tabIndex: -1,
  });
  readonly node = element("div", { className: "fl-alert-actions" }, this.fields, this.status);
  private alert: BoardAlert | undefined;

  constructor(
    private readonly desk: BoardDesk,
    private readonly files: AlertBoardPayload["files"],
  ) {
    const { state, changelog } = files;
    this.until.value = formatDay(Date.now() + WEEK);
    this.withdraw.textContent = "Remove acknowledgement";
    this.acknowledge.title = `Keep it quiet until the start of that day in UTC, in ${state}`;
    this.accept.title = `Resolve it for good, with a row in ${changelog}`;
    this.fields.append(
      ...(state || changelog ? [labelled("Reason", this.reason)] : []),
      ...(state ? [labelled("Until", this.until), this.acknowledge, this.withdraw] : []),
      ...(changelog ? [this.accept] : []),
    );
    // Enter does only what can be taken back.
    this.reason.onkeydown = this.until.onkeydown = ({ key, isComposing, repeat }) => {
      if (key === "Enter" && !isComposing && !repeat && state) this.acknowledge.click();
    };
  }

  show(alert: BoardAlert): void {
    const { desk, files } = this;
    if (this.alert && alert.id !== this.alert.id) {
      this.reason.value = "";
      if (!desk.isBusy) desk.note = desk.problem = "";
    }
    this.alert = alert;
    const isOpen = alert.resolved === null;
    const focused = document.activeElement;
    this.fields.hidden = !isOpen || !desk.hasKernel || !(files.state ?? files.changelog);
    this.withdraw.hidden = !alert.acknowledged && !alert.partlyAcknowledged;
    this.acknowledge.textContent = alert.acknowledged ? "Acknowledge again" : "Acknowledge";
    this.accept.textContent = ACCEPTING[alert.kind] ?? "Accept the new level";
    for (const one of [this.acknowledge, this.withdraw, this.accept]) {
      one.ariaDisabled = String(desk.isBusy);
    }
    // Otherwise the next key would be one of the notebook's commands.
    if (this.fields.contains(focused) && focused?.closest("[hidden]")) this.status.focus();

    const lacking = [
      !files.state && "the option state to acknowledge alerts",
      !files.changelog && "the option changelog to accept new levels",
    ].filter(Boolean);
    const hint = isOpen && lacking.length > 0 ? `Give alertBoard ${lacking.join(", and ")}.` : "";
    this.status.replaceChildren(
      desk.hasKernel ? desk.note || hint : NO_KERNEL,
      ...(desk.problem ? [errorBox(desk.problem)] : []),
    );
  }

  private action(
    needed: readonly HTMLInputElement[],
    make: (alert: string) => BoardAction,
  ): HTMLButtonElement {
    const act = async (): Promise<void> => {
      if (!this.alert || !needed.every((field) => field.reportValidity())) return;
      const { id } = this.alert;
      if ((await this.desk.act(make(id))) && this.alert.id === id) this.reason.value = "";
    };
    return button("", "", () => void act());
  }
}
