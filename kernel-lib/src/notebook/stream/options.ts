import { anyText, checkOptions, filledText, numberFrom, type Rules } from "../../core/options";
import type { Knobs } from "../../tuning/trials/knobs";
import { LOOK_RULES } from "../../views/network/check-look";
import type { NetworkLook } from "../../views/network/look";
import { OVERLAY_RULES, type OverlayOptions } from "../../views/network/overlay/overlays";
import { KNOB_OPTIONS, knobSettings, type KnobOptions, type KnobSettings } from "../knobs/options";

export interface WatchOptions<Declared extends Knobs = Knobs>
  extends Omit<NetworkLook, "frame">, OverlayOptions, KnobOptions<Declared> {
  readonly title?: string;
  /** From the start of one read of the source to the start of the next. Default: 1. */
  readonly intervalSeconds?: number;
  /** A read that takes longer is aborted, and tried again. Default: 30. */
  readonly timeoutSeconds?: number;
  /** The most frames that the kernel keeps; never more than 256 MB of them. Default: 600. */
  readonly keepFrames?: number;
  /** A new file to which every frame is written, for `readStream`. */
  readonly record?: string;
}

export interface WatchSettings {
  readonly look: NetworkLook;
  readonly overlays: OverlayOptions;
  readonly title?: string;
  readonly intervalSeconds: number;
  readonly timeoutSeconds: number;
  readonly keepFrames: number;
  readonly record?: string;
  readonly tuning?: KnobSettings;
}

const { counter, scale, range, flat } = LOOK_RULES;
const LOOK: Rules = { counter, scale, range, flat };
const OWN: Rules = {
  title: anyText,
  intervalSeconds: numberFrom(0.01, 86_400),
  timeoutSeconds: numberFrom(0.01, 86_400),
  keepFrames: numberFrom(1, Infinity),
  record: filledText("the path of a new file"),
};

export function watchSettings(options: WatchOptions): WatchSettings {
  checkOptions(options, { ...LOOK, ...OVERLAY_RULES, ...OWN }, KNOB_OPTIONS);
  const { title, intervalSeconds = 1, timeoutSeconds = 30, keepFrames = 600, record } = options;
  const look: NetworkLook = Object.fromEntries(
    Object.entries(options).filter(([name]) => name in LOOK),
  );
  const tuning = knobSettings(options, intervalSeconds);
  // With a range for each frame, a load that halves everywhere would keep its colours.
  const shown: NetworkLook = tuning ? { ...look, range: look.range ?? "fixed" } : look;
  const { findings, jobs, job, routes } = options;
  const overlays = { findings, jobs, job, routes };
  return {
    look: shown,
    overlays,
    title,
    intervalSeconds,
    timeoutSeconds,
    keepFrames,
    record,
    tuning,
  };
}
