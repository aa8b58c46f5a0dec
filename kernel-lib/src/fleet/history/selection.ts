import { FleetlensError } from "../../core/error";
import { badOption, type TableOptions } from "../../core/table/options";
import { fromEpoch, parseTime } from "../../core/table/times";
import { zoneNamed } from "../../core/table/zones";

/** The part of the measurements to read. By default, all. */
export interface SelectionOptions {
  readonly cluster?: string;
  readonly metrics?: readonly string[];
  /** At or after this time: a date, or what a time column may hold. */
  readonly since?: Date | string | number;
  /** Before this time. */
  readonly until?: Date | string | number;
}

export interface Selection {
  readonly cluster?: string;
  readonly metrics?: readonly string[];
  readonly since: number;
  readonly until: number;
}

export const SELECTION_OPTIONS: readonly string[] = ["cluster", "metrics", "since", "until"];

export function selectionOf(options: SelectionOptions & TableOptions): Selection {
  const { cluster, metrics } = options;
  if (cluster !== undefined && typeof cluster !== "string") {
    throw badOption("cluster", cluster, "a name");
  }
  if (metrics !== undefined && !isNames(metrics)) {
    throw badOption("metrics", metrics, "an array of one name or more");
  }
  const since = timeOf("since", options) ?? -Infinity;
  const until = timeOf("until", options) ?? Infinity;
  if (since >= until) throw new FleetlensError("The period is empty. Put since before until.");
  return { cluster: cluster?.normalize(), metrics, since, until };
}

export function hasPeriod({ since, until }: Selection): boolean {
  return since > -Infinity || until < Infinity;
}

function isNames(names: unknown): boolean {
  return Array.isArray(names) && names.length > 0 && names.every((one) => typeof one === "string");
}

function timeOf(
  name: "since" | "until",
  options: SelectionOptions & TableOptions,
): number | undefined {
  const given = options[name];
  if (given === undefined) return undefined;
  // Shorter numbers, such as 2020 or 20200301, are not meant as seconds.
  const isEpoch = /^\d{9,}(?:\.\d+)?$/.test(String(given));
  const time = isEpoch
    ? fromEpoch(Number(given))
    : typeof given === "object"
      ? Number(given)
      : spelledTime(String(given), options);
  if (time > 0 && time < Date.UTC(9999, 0)) return time;
  throw badOption(name, given, 'a time after 1970, such as "2020-03-01" or "2020-03-01 14:00"');
}

function spelledTime(text: string, { timeZone, dateOrder }: TableOptions): number {
  const time = parseTime(text.trim(), zoneNamed(timeZone));
  if (dateOrder) return time[dateOrder];
  const readings = new Set([time.dmy, time.mdy].filter(Number.isFinite));
  return readings.size === 1 ? [...readings][0] : NaN;
}
