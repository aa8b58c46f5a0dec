import { badOption } from "../options";
import { fromEpoch, parseTime } from "./parse";
import { zoneNamed } from "./zones";

/** A date, or what a time column may hold: `"2020-03-01 14:00"`, or seconds since 1970. */
export type TimeOption = Date | string | number;

/** How to read a time that leaves something open. */
export interface TimeSpelling {
  /** The zone of times that name none, such as "Europe/Paris" or "+02:00". UTC by default. */
  readonly timeZone?: string;
  /** Whether 03/04/2020 is in April ("dmy") or March ("mdy"). By default other rows settle it. */
  readonly dateOrder?: "dmy" | "mdy";
}

/** From `since` up to, not including, `until`, in milliseconds since 1970. Either may be infinite. */
export interface TimeSpan {
  readonly since: number;
  readonly until: number;
}

export function readTimeSpan(
  { since, until }: { readonly since?: TimeOption; readonly until?: TimeOption },
  spelling: TimeSpelling,
): TimeSpan {
  return {
    since: since === undefined ? -Infinity : readTimeOption("since", since, spelling),
    until: until === undefined ? Infinity : readTimeOption("until", until, spelling),
  };
}

/** In milliseconds since 1970. */
export function readTimeOption(
  name: string,
  given: TimeOption,
  spelling: TimeSpelling = {},
): number {
  const time = isDate(given) ? Number(given) : readTimeText(String(given), spelling);
  if (Number.isFinite(time)) return time;
  if (Number.isFinite(readTimeText(String(given), { dateOrder: "dmy" })) && !spelling.dateOrder) {
    throw badOption(
      name,
      given,
      'a time whose day and month cannot be swapped, such as "2020-03-01"',
    );
  }
  throw badOption(name, given, 'a Date or a time, such as "2020-03-01" or "2020-03-01 14:00"');
}

/** One time by itself; NaN if it is none, or if only other rows could settle its order. */
export function readTimeText(text: string, { timeZone, dateOrder }: TimeSpelling): number {
  // Shorter numbers, such as 2020 or 20200301, are not meant as seconds.
  if (/^\d{9,}(?:\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  const time = parseTime(text.trim(), zoneNamed(timeZone));
  if (dateOrder) return time[dateOrder];
  const readings = new Set([time.dmy, time.mdy].filter(Number.isFinite));
  return readings.size === 1 ? [...readings][0] : NaN;
}

/** Not `instanceof`, which fails for a Date made in another realm, such as a cell's. */
export function isDate(value: unknown): value is Date {
  return Object.prototype.toString.call(value) === "[object Date]";
}
