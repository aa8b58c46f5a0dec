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
  type Study,
  type TuningPayload,
} from "../../../../kernel-lib/src/browser";
import { createNetworkViewer } from "../network/viewer";
import type { NetworkViewer } from "../network/viewer-types";
import type { Connection } from "../shared/connection";
import { element, errorBox, warningBox } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { Comparison, type Compared } from "./comparison";
import { createExportControls } from "./export-controls";
import { KernelSync } from "./kernel-sync";
import { createOptimiseControls } from "./optimise-controls";
import { createSetupControls, type SetupControls } from "./setup-controls";
import { createTrialTable } from "./trial-table";

/** A viewer of modelled loads, with the controls that make trials and the table that keeps them. */
export class TuningPanel implements Widget {
  readonly node: HTMLElement;
  private readonly study: Study;
  private readonly viewer: NetworkViewer;
  private readonly comparison: Comparison;
  private readonly setup: SetupControls;
  private readonly sync: KernelSync;
  private readonly optimiser = createOptimiseControls(() => void this.optimise());
  private readonly messages = element("div", { role: "status" });
  private readonly unsaved = element("div");
  private readonly table = createTrialTable({
    settings: SETTING_TITLES,
    figures: FIGURE_TITLES,
    onShow: (index) => this.attempt(() => this.show(index)),
    onCompare: (pair) => this.attempt(() => this.compare(pair)),
  });
  private shown: number;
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
    this.sync = new KernelSync(this.study, () => this.list());
    this.setup = createSetupControls(this.study, (...chosen) => {
      this.attempt(() => this.change(...chosen));
    });
    this.assemble();
    try {
      this.show(this.shown);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  connect(connection: Connection | undefined): void {
    if (connection) this.sync.connect(connection);
  }

  addAction(label: string, title: string, act: () => void): void {
    this.viewer.addAction(label, title, act);
  }

  dispose(): void {
    this.isDisposed = true;
    this.optimiser.cancel();
    this.comparison.dispose();
    this.viewer.dispose();
  }

  private assemble(): void {
    const { topology, ranks } = this.study.plan;
    const exporter = createExportControls(
      topology,
      () => this.study.trials[this.shown].mapping,
      (action) => this.attempt(action),
    );
    const controls = element(
      "div",
      { className: "fl-controls fl-what-if", role: "group", ariaLabel: "What if" },
      element("strong", {}, `What if: ${countOf(ranks, "rank")}`),
      ...[this.setup.node, this.optimiser.node, exporter, this.messages],
    );
    this.viewer.addPanel(controls);
    for (const node of [this.table.node, this.unsaved, this.comparison.node]) {
      this.viewer.addBelow(node);
    }
  }

  /** A failure is shown, and the controls go back to the trial on screen. */
  private attempt(action: () => void): void {
    this.messages.replaceChildren();
    try {
      action();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.messages.replaceChildren(errorBox(messageOf(error)));
    this.setup.show(this.study.trials[this.shown]);
  }

  private change(conditions: Conditions, name: string): void {
    const { study } = this;
    const fits = study.mappingNames(conditions).includes(name);
    this.show(study.run(study.setupOf(conditions, fits ? name : "default")));
    this.sync.run();
    if (fits) return;
    const note = `The mapping ${quote(name)} does not fit here, so this is the default one.`;
    this.messages.replaceChildren(...warningBox([note]));
  }

  private async optimise(): Promise<void> {
    const { study } = this;
    const start = study.trials[this.shown];
    this.messages.replaceChildren();
    this.setup.node.disabled = true;
    try {
      const found = await this.optimiser.search(study.jobOf(start), start.mapping);
      if (this.isDisposed) return;
      if (isSamePlacing(found, start.mapping)) {
        return this.messages.replaceChildren(...warningBox(["No better mapping was found."]));
      }
      this.show(study.run(study.adopt(start, found)));
      this.sync.run();
    } catch (error) {
      this.fail(error);
    } finally {
      this.setup.node.disabled = false;
    }
  }

  private show(index: number): void {
    const { study } = this;
    const frame = {
      ...trialFrame(study, index),
      label: `${trialLabel(study, index)} · ${MODEL_LABEL}`,
    };
    // In the baseline's range, a better trial looks cooler.
    this.viewer.replace(frame, [trialFrame(study, study.baselineOf(index))]);
    this.setup.show(study.trials[index]);
    this.shown = index;
    this.list();
  }

  private compare(pair: readonly [number, number] | undefined): void {
    const side = (index: number): Compared => ({
      label: trialLabel(this.study, index),
      frame: trialFrame(this.study, index),
    });
    this.comparison.show(pair && [side(pair[0]), side(pair[1])]);
  }

  private list(): void {
    const { problem, unsavedCount } = this.sync;
    this.table.setRows(studyRows(this.study), this.shown);
    const note = `The notebook will not keep ${countOf(unsavedCount, "trial")} made here. ${problem ?? ""}`;
    this.unsaved.replaceChildren(...warningBox(problem && unsavedCount > 0 ? [note] : []));
  }
}
