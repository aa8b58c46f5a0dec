import {
  countOf,
  FIGURE_TITLES,
  isSamePlacing,
  messageOf,
  MODEL_LABEL,
  NO_OVERLAYS,
  openStudy,
  quote,
  SETTING_TITLES,
  studyRows,
  trialFrame,
  trialLabel,
  type Conditions,
  type Mapping,
  type Setup,
  type Steps,
  type Study,
  type TuningPayload,
} from "../../../../kernel-lib/src/browser";
import { createNetworkViewer } from "../network/viewer";
import type { NetworkViewer } from "../network/viewer-types";
import type { Connection } from "../shared/connection";
import { element, errorBox, warningBox } from "../shared/dom";
import { KernelNotice } from "../shared/kernel-notice";
import type { Amend, Widget } from "../shared/widget";
import { Comparison, type Compared } from "./comparison";
import { Computation } from "./computation";
import { createExportControls } from "./export-controls";
import { KernelSync } from "./kernel-sync";
import { createOptimiseControls } from "./optimise-controls";
import { SavedTrials } from "./saved-trials";
import { createSetupControls, type SetupControls } from "./setup-controls";
import { createTrialTable, figureSummary } from "./trial-table";

const WITHOUT_KERNEL =
  "A new run starts a new table. You can still make trials here, but no cell can read them.";

/** A viewer of modelled loads, with the controls that make trials and the table that keeps them. */
export class TuningPanel implements Widget {
  readonly node: HTMLElement;
  private readonly study: Study;
  private readonly viewer: NetworkViewer;
  private readonly comparison: Comparison;
  private readonly setup: SetupControls;
  private readonly sync: KernelSync;
  private readonly optimiser = createOptimiseControls(() => void this.optimise());
  private readonly showing = new Computation("Trial progress", () => this.resetControls());
  /** Apart from the others, so that no click can lose what a search has found. */
  private readonly adopting = new Computation("Progress of the optimised trial");
  private readonly comparing = new Computation("Comparison progress");
  private readonly notice = new KernelNotice(WITHOUT_KERNEL);
  private readonly figures = element("div", {
    className: "fl-trial-figures",
    role: "group",
    ariaLabel: "Figures of the trial",
  });
  private readonly messages = element("div", { role: "status" });
  private readonly unsaved = element("div");
  private readonly table = createTrialTable({
    settings: SETTING_TITLES,
    figures: FIGURE_TITLES,
    onShow: (index) => void this.attempt(() => this.show(index)),
    onCompare: (pair) => void this.attempt(() => this.compare(pair)),
  });
  private shown: number;
  /** Tells the host, if it saves the output, that there are trials to save. */
  private onWork: (() => void) | undefined;
  private isDisposed = false;

  constructor(payload: TuningPayload) {
    this.study = openStudy(payload);
    const { topology, routes } = this.study.plan;
    this.shown = this.study.trials.length - 1;
    const look = { range: "fixed" } as const;
    const overlays = { ...NO_OVERLAYS, routes };
    this.viewer = createNetworkViewer({
      topology,
      frames: [],
      look,
      title: payload.title,
      overlays,
    });
    this.node = this.viewer.node;
    this.comparison = new Comparison(topology);
    this.sync = new KernelSync(this.study, () => this.record());
    this.setup = createSetupControls(this.study, (...chosen) => {
      void this.attempt(() => this.change(...chosen));
    });
    this.assemble();
    try {
      this.resetControls();
      this.list();
    } catch (error) {
      this.dispose();
      throw error;
    }
    void this.attempt(() => this.show(this.shown));
  }

  connect(connection: Connection | undefined): void {
    // An exported page never had a kernel, and works as well without one.
    if (connection ?? this.onWork) this.notice.watch(connection);
    if (connection) this.sync.connect(connection);
  }

  keep(onWork: () => void): Amend {
    const saved = new SavedTrials(this.study);
    this.onWork = onWork;
    this.record();
    return (payload) => {
      const amended = saved.amend(payload as TuningPayload);
      this.list();
      return amended;
    };
  }

  addAction(label: string, title: string, act: () => void): void {
    this.viewer.addAction(label, title, act);
  }

  dispose(): void {
    this.isDisposed = true;
    for (const work of [this.optimiser, this.showing, this.adopting, this.comparing]) work.cancel();
    this.comparison.dispose();
    this.viewer.dispose();
  }

  private assemble(): void {
    const { topology, ranks } = this.study.plan;
    const exporter = createExportControls(
      topology,
      () => this.study.trials[this.shown].mapping,
      (action) => void this.attempt(action),
    );
    const controls = element(
      "div",
      { className: "fl-controls fl-what-if", role: "group", ariaLabel: "What if" },
      element("strong", {}, `What if: ${countOf(ranks, "rank")}`),
      ...[this.figures, this.showing.node, this.adopting.node, this.messages],
      ...[this.setup.node, this.optimiser.node, exporter],
    );
    this.node.prepend(this.notice.node);
    this.viewer.addPanel(controls);
    for (const node of [this.table.node, this.unsaved, this.comparing.node, this.comparison.node]) {
      this.viewer.addBelow(node);
    }
  }

  /** A failure is shown, and the controls go back to the trial on screen. */
  private async attempt(action: () => unknown): Promise<void> {
    this.messages.replaceChildren();
    try {
      await action();
    } catch (error) {
      this.messages.replaceChildren(errorBox(messageOf(error)));
      this.resetControls();
    }
  }

  private resetControls(): void {
    this.setup.show(this.study.trials[this.shown]);
  }

  private async change(conditions: Conditions, name: string): Promise<void> {
    const { study } = this;
    const fits = study.mappingNames(conditions).includes(name);
    if (!fits) this.messages.replaceChildren(...warningBox([this.misfit(name)]));
    await this.showing.run(this.tryOut(study.setupOf(conditions, fits ? name : "default")));
  }

  private misfit(name: string): string {
    const kept = this.study.trials.find(
      ({ isNamed, mapping }) => !isNamed && mapping.name === name,
    );
    const cause = kept
      ? `was made for ${countOf(kept.ranksPerNode, "rank")} per node`
      : "does not fit here";
    return `The mapping ${quote(name)} ${cause}, so this is the default one.`;
  }

  private async optimise(): Promise<void> {
    const { study, setup, shown } = this;
    if (setup.node.disabled) return;
    const start = study.trials[shown];
    setup.node.disabled = true;
    await this.attempt(async () => {
      this.showing.cancel();
      await this.adopting.run(this.display(shown));
      if (this.isDisposed) return;
      const found = await this.optimiser.search(
        study.jobOf(start),
        start.mapping,
        study.loadsAt(shown),
      );
      await this.adopt(start, found);
    });
    setup.node.disabled = false;
  }

  private async adopt(start: Setup, found: Mapping): Promise<void> {
    if (this.isDisposed) return;
    if (isSamePlacing(found, start.mapping)) {
      return this.messages.replaceChildren(...warningBox(["No better mapping was found."]));
    }
    await this.adopting.run(this.tryOut(this.study.adopt(start, found)));
  }

  private show(index: number): Promise<void> {
    return this.showing.run(this.display(index));
  }

  private *tryOut(setup: Setup): Steps {
    const index = yield* this.study.runSteps(setup);
    this.record();
    this.sync.run();
    yield* this.display(index);
  }

  private *display(index: number): Steps {
    const { study } = this;
    const baseline = study.baselineOf(index);
    yield* study.prepare([baseline, index]);
    const frame = {
      ...trialFrame(study, index),
      label: `${trialLabel(study, index)} · ${MODEL_LABEL}`,
    };
    // In the baseline's range, a better trial looks cooler.
    this.viewer.replace(frame, [trialFrame(study, baseline)]);
    this.shown = index;
    this.resetControls();
    this.list();
  }

  private compare(pair: readonly [number, number] | undefined): Promise<void> {
    const { study, comparison } = this;
    const side = (index: number): Compared => ({
      label: trialLabel(study, index),
      frame: trialFrame(study, index),
    });
    function* steps(): Steps {
      yield* study.prepare(pair ?? []);
      comparison.show(pair && [side(pair[0]), side(pair[1])]);
    }
    return this.comparing.run(steps());
  }

  /** For when the study may have new trials. */
  private record(): void {
    this.onWork?.();
    this.list();
  }

  private list(): void {
    const { problem, unsavedCount } = this.sync;
    const rows = studyRows(this.study);
    this.table.setRows(rows, this.shown);
    this.figures.replaceChildren(...figureSummary(FIGURE_TITLES, rows, this.shown));
    const loser = this.onWork ? "The kernel lacks" : "The notebook will not keep";
    const note = `${loser} ${countOf(unsavedCount, "trial")} made here. ${problem ?? ""}`;
    // With the trials saved, the notice of a lost kernel says all that there is to say.
    const isTold = this.onWork !== undefined && this.notice.node.textContent !== "";
    this.unsaved.replaceChildren(
      ...warningBox(problem && unsavedCount > 0 && !isTold ? [note] : []),
    );
  }
}
