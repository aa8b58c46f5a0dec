import { formatMinute } from "../../core/format";
import { DAY } from "../../core/time/zones";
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

/**
 * Whether the job ran at some time in a period. Where a time is not known, it may have, but a job
 * with no times at all runs now, and is given a day.
 */
export function ranDuring({ start, end }: ScheduledJob, from?: Date, to?: Date): boolean {
  const since = start ?? (end ? undefined : new Date(Date.now() - DAY));
  return !(end && from && from >= end) && !(since && to && to <= since);
}

/** `from 2026-03-01 10:00 UTC to 2026-03-01 12:30 UTC` */
export function describePeriod(from: Date, to?: Date): string {
  const first = formatMinute(+from);
  return to ? `from ${first} to ${formatMinute(+to)}` : `since ${first}`;
}
