import { formatCount, formatPercent } from "../../core/format";
import type { Settings } from "../../fleet/detect/settings";
import type { Summary } from "../../fleet/detect/summary";

export const SYNTHETIC_LABEL = "Synthetic data";
export const NO_VERDICT_HERE = "No measurement here has a verdict.";

export function formatConfidence(confidence: number): string {
  return formatPercent(confidence, 14);
}

export function describeTest({ window, confidence }: Settings): string {
  const kind = window === 1 ? "brutal anomalies" : `long-term anomalies over ${window} jobs`;
  return `${kind} at ${formatConfidence(confidence)}`;
}

export function describeShare(
  summary: Pick<Summary, "scored" | "abnormal" | "abnormalShare" | "expectedShare" | "notes">,
): string {
  if (summary.scored === 0) return summary.notes.join(" ");
  return (
    `${formatCount(summary.abnormal)} of ${formatCount(summary.scored)} scored measurements are ` +
    `abnormal (${formatPercent(summary.abnormalShare)}; chance alone gives ` +
    `${formatPercent(summary.expectedShare)})`
  );
}
