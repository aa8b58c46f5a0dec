import { EventEmitter } from "node:events";
import type { MeasuredTrial } from "../../tuning/trials/measured-trial";

/** Mean frames are as large as any other, so older trials keep only their figures. */
const TRIALS_WITH_MEANS = 30;

/** The trials of a stream. Its `version` counts every change that a view should show. */
export class TrialLog {
  version = 0;
  readonly events: EventEmitter = new EventEmitter().setMaxListeners(0);
  private readonly trials: MeasuredTrial[] = [];

  all(): MeasuredTrial[] {
    return [...this.trials];
  }

  /** Returns its number. */
  begin(trial: Pick<MeasuredTrial, "time" | "settings" | "previous">): number {
    const number = this.trials.length + 1;
    this.trials.push({ number, ...trial, state: "applying", figures: [] });
    const old = number - 1 - TRIALS_WITH_MEANS;
    if (old >= 0) this.trials[old] = { ...this.trials[old], before: undefined, after: undefined };
    this.touch();
    return number;
  }

  update(number: number, change: Partial<MeasuredTrial>): MeasuredTrial {
    this.trials[number - 1] = { ...this.trials[number - 1], ...change };
    this.touch();
    return this.trials[number - 1];
  }

  touch(): void {
    this.version += 1;
    this.events.emit("change");
  }
}
