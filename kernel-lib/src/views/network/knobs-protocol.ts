import * as v from "valibot";
import type { Knobs, KnobValues } from "../../tuning/trials/knobs";
import {
  TRIAL_STATES,
  TRIAL_VERDICTS,
  type MeasuredTrial,
} from "../../tuning/trials/measured-trial";
import { finite, natural, packedSchema } from "../shared/validate";
import type { Packed } from "../shared/view";

/** Takes the version of the `KnobsState` that a view has, and answers once there is another. */
export const STATE_METHOD = "knobs";
/** Takes values for some knobs, and answers as soon as their trial has begun. */
export const SET_METHOD = "set";
/** Takes a trial's number, and answers with its `TrialMeans`. */
export const MEANS_METHOD = "means";

export type ShownTrial = Omit<MeasuredTrial, "before" | "after">;

export interface KnobsState {
  readonly version: number;
  readonly settings: KnobValues;
  readonly trials: readonly ShownTrial[];
  /** Why no knob can be changed now. */
  readonly refusal?: string;
}

export interface TrialMeans {
  readonly trial: number;
  readonly before?: Packed;
  readonly after?: Packed;
}

/** What a stream with knobs adds to its payload. */
export interface KnobsPayload {
  readonly declared: Knobs;
  readonly settleSeconds: number;
  readonly measureSeconds: number;
  readonly state: KnobsState;
  /** Of the latest trials. */
  readonly means: readonly TrialMeans[];
}

const choice = v.union([v.string(), finite]);
const values = v.record(v.string(), v.union([choice, v.boolean()]));

const figure = v.object({
  counter: v.string(),
  unit: v.string(),
  figure: v.picklist(["busiest link", "busiest node", "total"]),
  before: v.optional(finite),
  after: v.optional(finite),
  change: v.optional(finite),
  verdict: v.picklist(TRIAL_VERDICTS),
  explanation: v.string(),
});

const trial = v.object({
  number: natural,
  time: finite,
  settings: values,
  previous: values,
  state: v.picklist(TRIAL_STATES),
  message: v.optional(v.string()),
  figures: v.array(figure),
});

export const stateSchema: v.GenericSchema<unknown, KnobsState> = v.object({
  version: natural,
  settings: values,
  trials: v.array(trial),
  refusal: v.optional(v.string()),
});

export const meansSchema: v.GenericSchema<unknown, TrialMeans> = v.object({
  trial: natural,
  before: v.optional(packedSchema),
  after: v.optional(packedSchema),
});

const knob = v.union([
  v.object({ choices: v.array(choice), value: v.optional(choice) }),
  v.object({ min: finite, max: finite, step: v.optional(finite), value: finite }),
  v.object({ value: v.boolean() }),
]);

export const knobsSchema: v.GenericSchema<unknown, KnobsPayload> = v.object({
  declared: v.record(v.string(), knob),
  settleSeconds: finite,
  measureSeconds: finite,
  state: stateSchema,
  means: v.array(meansSchema),
});
