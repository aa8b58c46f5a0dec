import { FleetlensError } from "../../core/error";
import { checkValues, numberFrom } from "../../core/options";
import { checkKnobs, type Knobs, type KnobValues } from "../../tuning/trials/knobs";

export interface KnobOptions<Declared extends Knobs = Knobs> {
  /** What can be changed from the viewer, by name. */
  readonly knobs?: Declared;
  /** Makes the application run with `values`. Once `signal` aborts, its return is no success. */
  readonly apply?: (values: KnobValues<Declared>, signal: AbortSignal) => unknown;
  /** From the return of `apply` to the start of measuring. Default: 5 intervals. */
  readonly settleSeconds?: number;
  /** How long each side of a trial is measured. Default: 20 intervals. */
  readonly measureSeconds?: number;
  /** An `apply` that takes longer has failed. Default: 120. */
  readonly applyTimeoutSeconds?: number;
}

export type KnobSettings = Required<KnobOptions>;

export const KNOB_OPTIONS: readonly (keyof KnobOptions)[] = [
  "knobs",
  "apply",
  "settleSeconds",
  "measureSeconds",
  "applyTimeoutSeconds",
];
const [LEAST_SECONDS, MOST_SECONDS] = [0.01, 2_000_000];

/** Undefined for a stream with no knobs. */
export function knobSettings(
  options: KnobOptions,
  intervalSeconds: number,
): KnobSettings | undefined {
  if (KNOB_OPTIONS.every((name) => options[name] === undefined)) return undefined;
  const {
    apply,
    settleSeconds = 5 * intervalSeconds,
    measureSeconds = 20 * intervalSeconds,
    applyTimeoutSeconds = 120,
  } = options;
  const knobs = checkKnobs(options.knobs);
  if (typeof apply !== "function") {
    throw new FleetlensError(
      "Knobs need the option apply: a function that takes their values and changes the application.",
    );
  }
  const times = { settleSeconds, measureSeconds, applyTimeoutSeconds };
  const seconds = numberFrom(LEAST_SECONDS, MOST_SECONDS);
  checkValues(times, {
    settleSeconds: numberFrom(0, MOST_SECONDS),
    measureSeconds: seconds,
    applyTimeoutSeconds: seconds,
  });
  return { knobs, apply, ...times };
}
