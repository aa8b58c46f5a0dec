import type { Mode } from "../shared/fleet/state";
import type { Payload } from "../shared/view";
import type { SummaryPayload } from "./kind";

/** The figures of one metric that a report draws up ahead for a large cluster. */
export interface MetricSummary extends Readonly<Record<Mode, SummaryPayload>> {
  readonly share: Payload;
  /** The histogram, or why there is none. */
  readonly latest: Payload | string;
}
