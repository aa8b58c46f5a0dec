import { FleetlensError } from "../../core/error";
import { badOption, METRICS_AND_CLUSTERS, namesGiven } from "../../core/options";
import {
  readTimeSpan,
  type TimeOption,
  type TimeSpan,
  type TimeSpelling,
} from "../../core/time/option";
import type { Subjects } from "./history";

/** The part of the measurements to read. By default, all. */
export interface SelectionOptions extends Subjects {
  /** At or after this time: a date, or what a time column may hold. */
  readonly since?: TimeOption;
  /** Before this time. */
  readonly until?: TimeOption;
}

export interface Selection extends TimeSpan {
  readonly clusters?: readonly string[];
  readonly metrics?: readonly string[];
}

export const SELECTION_OPTIONS: readonly string[] = [...METRICS_AND_CLUSTERS, "since", "until"];

export function selectionOf(options: SelectionOptions & TimeSpelling): Selection {
  const clusters = namesGiven(options, "cluster")?.map((name) => name.normalize());
  const span = readTimeSpan(options, options);
  // Databases cannot be asked for other years.
  for (const name of ["since", "until"] as const) {
    if (options[name] !== undefined && !(span[name] > 0 && span[name] < Date.UTC(9999, 0))) {
      throw badOption(name, options[name], "a time after 1970 and before 9999");
    }
  }
  if (span.since >= span.until)
    throw new FleetlensError("The period is empty. Put since before until.");
  return { clusters, metrics: namesGiven(options, "metric"), ...span };
}

export function hasPeriod({ since, until }: Selection): boolean {
  return since > -Infinity || until < Infinity;
}
