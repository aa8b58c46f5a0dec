import { once } from "node:events";
import * as v from "valibot";
import type { MeasuredTrial } from "../../tuning/trials/measured-trial";
import { packFrame } from "../../views/network/frames-codec";
import {
  MEANS_METHOD,
  SET_METHOD,
  STATE_METHOD,
  type KnobsPayload,
  type KnobsState,
  type TrialMeans,
} from "../../views/network/knobs-protocol";
import type { Endpoint } from "../endpoint";
import type { Tuner } from "./tuner";

const SAVED_MEANS_BYTES = 2 ** 20;

/** All that a browser can do to a tuner. Only values come in, and the tuner checks them. */
export function serveKnobs(endpoint: Endpoint, tuner: Tuner): void {
  const { log } = tuner;
  endpoint.serve(STATE_METHOD, v.nullable(v.number()), async (version) => {
    while (version === log.version) await once(log.events, "change");
    return { value: stateOf(tuner) };
  });
  endpoint.serve(SET_METHOD, v.unknown(), (values) => {
    void tuner.begin(values);
    return { value: null };
  });
  endpoint.serve(MEANS_METHOD, v.number(), (number) => {
    const trial = log.all().find((each) => each.number === number);
    return { value: trial ? meansOf(trial) : { trial: number } };
  });
}

export function knobsPayload(tuner: Tuner): KnobsPayload {
  const { knobs: declared, settleSeconds, measureSeconds } = tuner.settings;
  const means: TrialMeans[] = [];
  let room = SAVED_MEANS_BYTES;
  for (const trial of tuner.log.all().reverse()) {
    if (!trial.before && !trial.after) continue;
    const next = meansOf(trial);
    room -= (next.before?.deflated.length ?? 0) + (next.after?.deflated.length ?? 0);
    if (room < 0) break;
    means.unshift(next);
  }
  return { declared, settleSeconds, measureSeconds, state: stateOf(tuner), means };
}

function stateOf({ log, values, refusal }: Tuner): KnobsState {
  return {
    version: log.version,
    settings: values,
    trials: log.all().map((trial) => ({ ...trial, before: undefined, after: undefined })),
    refusal,
  };
}

// Every renewal of the output needs them again, and deflating is slow.
const packedMeans = new WeakMap<MeasuredTrial, TrialMeans>();

function meansOf(trial: MeasuredTrial): TrialMeans {
  const { number, before, after } = trial;
  const means = packedMeans.get(trial) ?? {
    trial: number,
    before: before && packFrame(before),
    after: after && packFrame(after),
  };
  packedMeans.set(trial, means);
  return means;
}
