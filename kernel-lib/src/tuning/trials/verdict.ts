import { countOf, formatPercent } from "../../core/format";
import { momentsOf } from "../../core/stats/moments";
import { chanceOfShift } from "../../core/stats/shift";
import type { TrialFigure } from "./measured-trial";

const LEAST_READINGS = 5;

export type Judgement = Pick<TrialFigure, "verdict" | "explanation">;

/**
 * Whether a figure, given for each frame, differs by more than its noise. `level` is the share of
 * false alarms to allow.
 */
export function judgeShift(
  before: readonly number[],
  after: readonly number[],
  level: number,
): Judgement {
  const frames = `${countOf(before.length, "frame")} before and ${after.length} after`;
  const tooFew = (cause: string): Judgement => ({
    verdict: "too few frames",
    explanation: `Too few frames to tell: ${cause}, and each side needs ${LEAST_READINGS}.`,
  });
  if (Math.min(before.length, after.length) < LEAST_READINGS) return tooFew(frames);
  if (new Set([...before, ...after]).size === 1) {
    return { verdict: "unchanged", explanation: `It had one value in all ${frames}.` };
  }

  const [first, second] = [before, after].map(withoutRepeats);
  // A flat side is truly steady if the other shows that the source had time to renew its values.
  const isSteady = (side: readonly number[], other: readonly number[]): boolean =>
    new Set(side).size === 1 &&
    withoutRepeats(other).length * Math.min(side.length / other.length, 1) >= LEAST_READINGS;
  const hasEnough =
    (first.length >= LEAST_READINGS || isSteady(before, after)) &&
    (second.length >= LEAST_READINGS || isSteady(after, before));
  if (!hasEnough) {
    return tooFew(
      `the source repeats its values, so ${frames} hold ${first.length} and ${second.length} fresh readings`,
    );
  }

  const chance = chanceOfShift(first, second);
  const often = chance < 1e-4 ? "under 0.01%" : formatPercent(chance);
  const grounds = `noise alone gives such a difference ${often} of the time (${frames}).`;
  if (!(chance < level)) {
    return { verdict: "within noise", explanation: `It does not stand out: ${grounds}` };
  }
  const isLower = momentsOf(after).mean < momentsOf(before).mean;
  return { verdict: isLower ? "lower" : "higher", explanation: `It stands out: ${grounds}` };
}

/** Prometheus gives the same value until its next scrape, which is no new evidence. */
function withoutRepeats(values: readonly number[]): number[] {
  return values.filter((value, index) => value !== values[index - 1]);
}
