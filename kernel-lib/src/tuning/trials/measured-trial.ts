import type { Frame } from "../../network/counters/frame";
import type { Knobs, KnobValues } from "./knobs";

export const TRIAL_STATES = [
  "applying",
  "settling",
  "measuring",
  "measured",
  "cut short",
  "failed",
] as const;
export const TRIAL_VERDICTS = [
  "lower",
  "higher",
  "within noise",
  "unchanged",
  "too few frames",
] as const;

/** One call of `apply`, and what the counters did. */
export interface MeasuredTrial<Declared extends Knobs = Knobs> {
  /** From 1. */
  readonly number: number;
  /** When `apply` was called, by the clock of the frames. */
  readonly time: number;
  readonly settings: KnobValues<Declared>;
  /** The settings that it is compared with. */
  readonly previous: KnobValues<Declared>;
  readonly state: (typeof TRIAL_STATES)[number];
  /** Why it failed or was cut short. */
  readonly message?: string;
  /** Two for each counter, once it has ended. */
  readonly figures: readonly TrialFigure[];
  /** The means of the frames on either side. Only the latest trials keep them. */
  readonly before?: Frame;
  readonly after?: Frame;
}

/** A figure of one counter, as a mean over the frames on either side of a trial. */
export interface TrialFigure {
  readonly counter: string;
  readonly unit: string;
  /** A counter with no values on links has a busiest node. */
  readonly figure: "busiest link" | "busiest node" | "total";
  /** Absent where there was no frame. */
  readonly before?: number;
  readonly after?: number;
  /** −0.5 when it has halved. Absent when it was 0. */
  readonly change?: number;
  readonly verdict: (typeof TRIAL_VERDICTS)[number];
  /** The verdict's grounds, in sentences. */
  readonly explanation: string;
}

export function isUnderWay({ state }: Pick<MeasuredTrial, "state">): boolean {
  return state === "applying" || state === "settling" || state === "measuring";
}
