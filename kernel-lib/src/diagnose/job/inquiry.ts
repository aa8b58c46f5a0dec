import { formatMinute } from "../../core/format";
import type { ScheduledJob, Suspect } from "./diagnosis";

/** What one line of inquiry brings to a diagnosis. */
export interface Inquiry<Found extends Suspect = Suspect> {
  /** The worst first. */
  readonly suspects: readonly Found[];
  /** What it looked at, as phrases such as "the alerts of 8 nodes". */
  readonly checked: readonly string[];
  readonly notes: readonly string[];
}

export const notChecked = (note: string): Inquiry<never> => ({
  suspects: [],
  checked: [],
  notes: [note],
});

/** Whether the job ran at some time in a period. Where a time is not known, it may have. */
export function ranDuring({ start, end }: ScheduledJob, from?: Date, to?: Date): boolean {
  return !(end && from && from >= end) && !(start && to && to <= start);
}

/** `from 2026-03-01 10:00 UTC to 2026-03-01 12:30 UTC` */
export function describePeriod(from: Date, to?: Date): string {
  const first = formatMinute(+from);
  return to ? `from ${first} to ${formatMinute(+to)}` : `since ${first}`;
}
