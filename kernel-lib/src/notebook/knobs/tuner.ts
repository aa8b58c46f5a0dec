import { FleetlensError, messageOf } from "../../core/error";
import { countOf } from "../../core/format";
import type { Frame } from "../../network/counters/frame";
import { checkKnobValues, type KnobValues } from "../../tuning/trials/knobs";
import { meanFrame } from "../../tuning/trials/mean-frame";
import { measureFigures } from "../../tuning/trials/measured-figures";
import type { MeasuredTrial } from "../../tuning/trials/measured-trial";
import type { Feed } from "../stream/feed";
import { Application, type Outcome } from "./application";
import type { KnobSettings } from "./options";
import { SteadyFrames } from "./steady-frames";
import { TrialLog } from "./trial-log";

/** A trial whose `apply` has succeeded. */
interface OpenTrial {
  readonly number: number;
  readonly before: readonly Frame[];
  readonly resolve: (trial: MeasuredTrial) => void;
  isMeasuring: boolean;
}

/** Runs the trials of a stream, one at a time: apply, settle, measure, compare. */
export class Tuner {
  readonly log: TrialLog = new TrialLog();
  private readonly application: Application;
  private readonly steady: SteadyFrames;
  private readonly ending = new AbortController();
  private open: OpenTrial | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** The trial whose `apply` was aborted, until another has succeeded. */
  private doubted: number | undefined;
  private isApplying = false;

  constructor(
    private readonly feed: Feed,
    readonly settings: KnobSettings,
  ) {
    this.steady = new SteadyFrames(() => feed.recent.last(), settings.measureSeconds * 1000);
    this.application = new Application(settings, (outcome) => this.onReturn(outcome));
    feed.onFrame((frame) => this.steady.add(frame));
    feed.onStatus(() => this.checkStream());
  }

  get values(): KnobValues {
    return this.application.values;
  }

  /** Why no trial can begin now. */
  get refusal(): string | undefined {
    if (this.feed.hasEnded) return "The stream has ended. Run its cell again to use the knobs.";
    if (this.isApplying) return "The last apply is still running. Wait for it to return.";
    if (!this.application.isBusy) return undefined;
    return "The last apply has still not returned. Wait, or run the cell again.";
  }

  /** Throws at once if the trial cannot begin. Otherwise it resolves at its end, whatever that is. */
  begin(given: unknown): Promise<MeasuredTrial> {
    const settings = Object.freeze({
      ...this.values,
      ...checkKnobValues(this.settings.knobs, given),
    });
    if (this.refusal !== undefined) throw new FleetlensError(this.refusal);
    this.finish("The next change came before its end.");
    this.steady.pause();
    this.isApplying = true;
    const number = this.log.begin({ time: this.steady.now, settings, previous: this.values });
    return this.run(number, settings, this.steady.latest());
  }

  private async run(number: number, settings: KnobValues, before: Frame[]): Promise<MeasuredTrial> {
    const doubt =
      this.doubted === undefined
        ? undefined
        : `The settings before it are not certain, as the apply of trial ${this.doubted} was aborted.`;
    try {
      await this.application.apply(settings, this.ending.signal);
    } catch (error) {
      const state = this.feed.hasEnded ? "cut short" : "failed";
      this.isApplying = false;
      return this.log.update(number, { state, message: messageOf(error) });
    }
    this.isApplying = false;
    return new Promise((resolve) => {
      this.open = { number, before, resolve, isMeasuring: false };
      this.log.update(number, { state: "settling", ...(doubt && { message: doubt }) });
      this.checkStream();
    });
  }

  /** Even a failed `apply` may have disturbed the application, so it too is left to settle. */
  private onReturn(outcome: Outcome): void {
    if (outcome !== "failed") {
      this.steady.forget();
      this.doubted = outcome === "aborted" ? this.log.all().length : undefined;
    }
    if (!this.feed.hasEnded) this.after(this.settings.settleSeconds, () => this.measure());
    // The knobs are free again.
    if (!this.isApplying) this.log.touch();
  }

  private measure(): void {
    this.steady.resume();
    if (!this.open) return;
    this.open.isMeasuring = true;
    this.log.update(this.open.number, { state: "measuring" });
    this.after(this.settings.measureSeconds, () => this.finish());
    this.checkStream();
  }

  /** A source may well be stale while a job restarts, so that matters only when measuring. */
  private checkStream(): void {
    const { state, message } = this.feed.status;
    if (state === "stale" && this.open?.isMeasuring)
      this.finish(`The source went stale: ${message}`);
    if (state !== "ended") return;
    this.ending.abort();
    this.finish(`The stream ended. ${message}`);
    this.log.touch();
  }

  /** Ends the wait, and compares what the open trial has. A `cause` cuts it short. */
  private finish(cause?: string): void {
    clearTimeout(this.timer);
    if (!this.open) return;
    const { number, before, resolve } = this.open;
    this.open = undefined;
    const after = this.steady.latest();
    const mean = (side: string, frames: readonly Frame[]): Frame | undefined =>
      meanFrame(frames, `${side} trial ${number}, mean of ${countOf(frames.length, "frame")}`);
    resolve(
      this.log.update(number, {
        ...(cause === undefined ? { state: "measured" } : { state: "cut short", message: cause }),
        figures: measureFigures(before, after),
        before: mean("Before", before),
        after: mean("After", after),
      }),
    );
  }

  private after(seconds: number, act: () => void): void {
    this.timer = setTimeout(act, seconds * 1000);
  }
}
