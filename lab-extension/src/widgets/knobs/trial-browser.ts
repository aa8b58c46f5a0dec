import {
  FleetlensError,
  isUnderWay,
  MEASURED_TITLES,
  measuredRow,
  messageOf,
  unpackFrame,
  type ShownTrial,
  type Topology,
  type TrialMeans,
} from "../../../../kernel-lib/src/browser";
import { element, labelled, select, setChoices, warningBox } from "../shared/dom";
import type { Widget } from "../shared/widget";
import { Comparison, type Compared } from "../tuning/comparison";
import { createTrialTable, type TrialTable } from "../tuning/trial-table";
import { trialReport } from "./trial-report";

/** A side of the trial at an index. */
type Side = readonly [index: number, side: "before" | "after"];

/** The table of measured trials, the report on one, and the pictures of two sides. */
export class TrialBrowser implements Widget {
  readonly node = element("div", { className: "fl-measured", hidden: true });
  private readonly table: TrialTable;
  private readonly report = element("div", { className: "fl-trials fl-report" });
  private readonly note = element("div");
  private readonly comparison: Comparison;
  private readonly counters = select([], "", (counter) => {
    this.counter = counter;
    this.list();
    void this.compare();
  });
  private trials: readonly ShownTrial[] = [];
  private ended = 0;
  private shown: number | undefined;
  private pair: readonly [number, number] | undefined;
  private latestComparison = 0;

  constructor(
    private readonly topology: Topology,
    private readonly knobs: readonly string[],
    private readonly meansOf: (trial: number) => Promise<TrialMeans | undefined>,
    private counter: string | undefined,
  ) {
    this.table = createTrialTable({
      settings: knobs,
      figures: MEASURED_TITLES,
      onShow: (index) => {
        this.pair = undefined;
        this.show(index);
      },
      onCompare: (pair) => {
        this.pair = pair;
        void this.compare();
      },
    });
    this.comparison = new Comparison(topology);
    const choice = element(
      "div",
      { className: "fl-controls" },
      labelled("Trials of", this.counters),
    );
    this.node.append(choice, this.table.node, this.report, this.note, this.comparison.node);
  }

  /** A trial that has just ended becomes the one shown. */
  setTrials(trials: readonly ShownTrial[]): void {
    this.trials = trials;
    this.node.hidden = trials.length === 0;
    const ended = trials.filter((trial) => !isUnderWay(trial)).length;
    if (ended > this.ended) this.show(ended - 1);
    else this.list();
    this.ended = ended;
  }

  /** Draws the two sides that are chosen, if their mean frames can be had. */
  async compare(): Promise<void> {
    const { pair, shown = 0 } = this;
    const request = ++this.latestComparison;
    const sides: Side[] = pair
      ? pair.map((index) => [index, "after"])
      : [
          [shown, "before"],
          [shown, "after"],
        ];
    const isMeasured = pair !== undefined || (this.trials.at(shown)?.figures.length ?? 0) > 0;
    const outcome = await Promise.all(isMeasured ? sides.map((side) => this.load(side)) : []).then(
      (frames) => ({ frames, warnings: [] }),
      (error: unknown) => ({ frames: [], warnings: [messageOf(error)] }),
    );
    if (request !== this.latestComparison) return;
    const [first, second] = outcome.frames;
    this.note.replaceChildren(...warningBox(outcome.warnings));
    this.comparison.show(outcome.frames.length > 0 ? [first, second] : undefined, this.counter);
  }

  dispose(): void {
    this.latestComparison += 1;
    this.comparison.dispose();
  }

  private show(index: number): void {
    this.shown = index;
    this.list();
    void this.compare();
  }

  private list(): void {
    const { trials, shown, counters } = this;
    const names = [
      ...new Set(trials.flatMap(({ figures }) => figures.map((each) => each.counter))),
    ];
    const counter = names.find((name) => name === this.counter) ?? names.at(0) ?? "";
    if (counters.length !== names.length) {
      setChoices(
        counters,
        names.map((name) => [name, name]),
        counter,
      );
    }
    if (counters.parentElement) counters.parentElement.hidden = names.length < 2;
    this.table.setRows(
      trials.map((trial) => measuredRow(trial, this.knobs, counter)),
      shown,
    );
    const trial = shown === undefined ? undefined : trials.at(shown);
    this.report.replaceChildren(...(trial ? trialReport(trial) : []));
  }

  private async load([index, side]: Side): Promise<Compared> {
    const { number, figures } = this.trials[index];
    const packed = (await this.meansOf(number))?.[side];
    if (!packed) {
      throw new FleetlensError(
        figures.some((figure) => figure[side] !== undefined)
          ? `Trial ${number} has no picture: only those of the latest trials are kept.`
          : `There is no picture, since no frame was measured ${side} trial ${number}.`,
      );
    }
    const frame = unpackFrame(this.topology, packed);
    return { label: frame.label ?? "", frame };
  }
}
