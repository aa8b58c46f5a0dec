import {
  abandoned,
  formatNumber,
  MEANS_METHOD,
  meansSchema,
  messageOf,
  SET_METHOD,
  STATE_METHOD,
  stateSchema,
  trialTitle,
  validate,
  type KnobsPayload,
  type KnobsState,
  type KnobValues,
  type NetworkPayload,
  type Topology,
  type TrialMeans,
} from "../../../../kernel-lib/src/browser";
import type { NetworkViewer } from "../network/viewer-types";
import type { Connection } from "../shared/connection";
import { element, errorBox } from "../shared/dom";
import { KernelNotice } from "../shared/kernel-notice";
import { sleep } from "../shared/sleep";
import type { Amend } from "../shared/widget";
import { createKnobForm, type KnobForm } from "./knob-form";
import { TrialBrowser } from "./trial-browser";

const RETRY_MS = 1000;
const NO_KERNEL = "The knobs need their kernel.";

/** Adds a stream's knobs and trials to its viewer. The kernel owns their state. */
export class KnobPanel {
  private readonly form: KnobForm;
  private readonly browser: TrialBrowser;
  private readonly progress = element("div", { className: "fl-knob-progress", role: "status" });
  private readonly failure = element("div");
  private readonly notice = new KernelNotice();
  private readonly means: Map<number, TrialMeans>;
  private state: KnobsState;
  /** As the kernel last gave it, with nothing of this view's own. */
  private heard: KnobsState;
  private onWork: (() => void) | undefined;
  private connection: Connection | undefined;

  constructor(
    private readonly viewer: NetworkViewer,
    topology: Topology,
    private readonly payload: KnobsPayload,
    counter: string | undefined,
  ) {
    const { declared, state, means } = payload;
    this.state = this.heard = state;
    this.means = new Map(means.map((each) => [each.trial, each]));
    this.form = createKnobForm(declared, (values) => void this.set(values));
    this.browser = new TrialBrowser(
      topology,
      Object.keys(declared),
      (trial) => this.meansOf(trial),
      counter,
    );
    const heading = element("strong", {}, "Knobs");
    viewer.addPanel(
      element(
        "div",
        { className: "fl-knobs" },
        heading,
        this.notice.node,
        this.form.node,
        this.progress,
        this.failure,
      ),
    );
    viewer.addBelow(this.browser.node);
    this.form.reset(state.settings);
    this.show({ ...state, refusal: NO_KERNEL });
  }

  /** Only reads the kernel's state, until the line ends. */
  async follow(connection: Connection | undefined): Promise<void> {
    this.connection = connection;
    this.notice.watch(connection, () => {
      this.show({ ...this.heard, trials: this.heard.trials.map(abandoned), refusal: NO_KERNEL });
    });
    let version: number | null = null;
    while (isOpen(connection)) {
      try {
        const { value } = await connection.request(STATE_METHOD, version);
        this.heard = validate(stateSchema, value);
        this.onWork?.();
        this.show(this.heard);
        // The kernel may have mean frames for which the notebook had no room.
        if (version === null) void this.browser.compare();
        version = this.state.version;
      } catch (error) {
        if (!isOpen(this.connection)) return;
        this.show({ ...this.state, refusal: messageOf(error) });
        version = null;
        await sleep(RETRY_MS);
      }
    }
  }

  keep(onWork: () => void): Amend {
    this.onWork = onWork;
    return (saved) => {
      const { knobs } = saved as NetworkPayload;
      const isBehind = knobs && knobs.state.version < this.heard.version;
      return isBehind ? { ...saved, knobs: { ...knobs, state: this.heard } } : undefined;
    };
  }

  dispose(): void {
    this.browser.dispose();
  }

  private async set(values: KnobValues): Promise<void> {
    this.failure.replaceChildren();
    await this.connection?.request(SET_METHOD, values).catch((error: unknown) => {
      this.failure.replaceChildren(errorBox(messageOf(error)));
      this.form.reset(this.state.settings);
    });
  }

  private show(state: KnobsState): void {
    const hasNewValues =
      state.trials.length !== this.state.trials.length ||
      JSON.stringify(controlValues(state)) !== JSON.stringify(controlValues(this.state));
    this.state = state;
    const { trials, refusal } = state;
    const last = trials.at(-1);
    // What the user is typing stays, while a trial merely moves on.
    if (hasNewValues) this.form.reset(controlValues(state));
    this.form.setEnabled(refusal === undefined);
    this.progress.textContent = this.progressText();
    const failure = last?.state === "failed" ? (last.message ?? "") : "";
    if (failure !== this.failure.textContent) {
      this.failure.replaceChildren(...(failure ? [errorBox(failure)] : []));
    }
    this.browser.setTrials(trials);
    this.viewer.setMarks(
      trials.map((trial) => ({
        time: trial.time,
        label: trialTitle(trial) + (trial.state === "failed" ? " (failed)" : ""),
      })),
    );
  }

  private progressText(): string {
    const { settleSeconds, measureSeconds } = this.payload;
    const [settle, measure] = [settleSeconds, measureSeconds].map((seconds) =>
      formatNumber(seconds),
    );
    const { trials, refusal } = this.state;
    const last = trials.at(-1);
    if (last?.state === "applying") return `Trial ${last.number}: applying…`;
    if (refusal !== undefined) return refusal;
    if (last?.state === "settling") return `Trial ${last.number}: settling for ${settle} s…`;
    if (last?.state === "measuring") return `Trial ${last.number}: measuring for ${measure} s…`;
    if (last?.state === "failed")
      return `Trial ${last.number} failed. These are the last good settings.`;
    return `A trial settles for ${settle} s, then is measured for ${measure} s.`;
  }

  private async meansOf(trial: number): Promise<TrialMeans | undefined> {
    const { connection, means } = this;
    if (means.has(trial) || !isOpen(connection)) return means.get(trial);
    const { value } = await connection.request(MEANS_METHOD, trial);
    means.set(trial, validate(meansSchema, value));
    return means.get(trial);
  }
}

function isOpen(connection: Connection | undefined): connection is Connection {
  return connection !== undefined && connection.closeReason === undefined;
}

/** The values being applied, or else the last good ones. */
function controlValues({ trials, settings }: KnobsState): KnobValues {
  const last = trials.at(-1);
  return last?.state === "applying" ? last.settings : settings;
}
