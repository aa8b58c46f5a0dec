import type { KnobValue } from "../../tuning/trials/knobs";
import { isUnderWay, type TrialFigure } from "../../tuning/trials/measured-trial";
import { formatChange, type TrialRow } from "../shared/trial-rows";
import type { ShownTrial } from "./knobs-protocol";

export const MEASURED_TITLES: readonly string[] = ["Busiest before", "Busiest after"];
/** Each trial is measured against its own frames from before, not against another row. */
const NO_ROW = Infinity;

function formatSetting(value: KnobValue | undefined): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return String(value ?? "");
}

/** `Trial 2: order shuffled → ring` */
export function trialTitle({ number, settings, previous }: ShownTrial): string {
  const changes = Object.keys(settings)
    .filter((name) => settings[name] !== previous[name])
    .map((name) => `${name} ${formatSetting(previous[name])} → ${formatSetting(settings[name])}`);
  return `Trial ${number}: ${changes.join(", ") || "the same settings again"}`;
}

/** Less than a tenth of a percent would only show as a row of zeros. */
export function changeText({ change }: TrialFigure): string {
  return formatChange(Math.round((change ?? NaN) * 1000) / 1000);
}

/** The row of a trial, with the busiest link or node of `counter`. */
export function measuredRow(
  trial: ShownTrial,
  knobs: readonly string[],
  counter: string,
): TrialRow {
  const busiest = trial.figures.find((each) => each.counter === counter && each.figure !== "total");
  const outcome = busiest ? [changeText(busiest), busiest.verdict] : [];
  return {
    settings: knobs.map((name) => formatSetting(trial.settings[name])),
    figures: [busiest?.before ?? NaN, busiest?.after ?? NaN],
    baseline: NO_ROW,
    remark: [...outcome, trial.state !== "measured" && trial.state].filter(Boolean).join(" · "),
    isEmpty: isUnderWay(trial),
  };
}

/** For a view with no kernel, which will never hear how a trial went on. */
export function abandoned(trial: ShownTrial): ShownTrial {
  if (!isUnderWay(trial)) return trial;
  const message = `It was still ${trial.state} when this view last heard from the kernel.`;
  return { ...trial, state: "cut short", message };
}
