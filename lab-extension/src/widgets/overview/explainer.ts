import {
  formatMinute,
  Outcome,
  seriesTitle,
  traceRow,
  type Cursor,
  type FleetModel,
  type Series,
} from "../../../../kernel-lib/src/browser";
import { createSteps } from "../explanation/steps";
import { element } from "../shared/dom";
import type { Widget } from "../shared/widget";

/** Offers the calculation for the measurement last chosen. Once unfolded, it follows each choice. */
export class Explainer {
  private readonly summary = element("summary");
  readonly node = element("details", { className: "fl-explainer", hidden: true }, this.summary);
  private chosen: { series: Series; row: number } | undefined;
  private steps: Widget | undefined;

  constructor(
    private readonly model: () => FleetModel,
    private readonly onChoose?: (cursor: Cursor | undefined) => void,
  ) {
    this.node.ontoggle = () => {
      this.refresh();
      if (this.node.open) this.node.scrollIntoView({ block: "nearest" });
    };
  }

  /** A missing cell, or no cursor, withdraws the offer. */
  choose(cursor: Cursor | undefined): void {
    this.chosen =
      cursor?.row === undefined ? undefined : { series: cursor.track.series, row: cursor.row };
    this.onChoose?.(cursor);
    this.refresh();
  }

  unfold(): void {
    if (!this.node.hidden) this.node.open = true;
  }

  /** Follows the controls, and hides while the measurement is not in the open evolution. */
  refresh(): void {
    this.dispose();
    const { history, settings, scores, selected } = this.model();
    const { chosen } = this;
    const isShown =
      chosen &&
      scores.outcome[chosen.row] !== Outcome.absent &&
      selected.some(({ series }) => series === chosen.series);
    this.node.hidden = !isShown;
    if (!isShown) return;
    const { series, row } = chosen;
    this.summary.textContent = `Explain ${seriesTitle(series)} · ${formatMinute(history.time[row])}`;
    if (!this.node.open) return;
    this.steps = createSteps(traceRow(history, settings, series, row));
    this.node.append(this.steps.node);
  }

  dispose(): void {
    this.steps?.dispose();
    this.steps?.node.remove();
    this.steps = undefined;
  }
}
