import { tzOffset } from "@date-fns/tz";
import { badOption } from "../options";

export const MINUTE = 60_000;

export const DAY = 86_400_000;

/** Turns a clock reading, counted as if it were UTC, into the instant that it names in a zone. */
export type Zone = (clock: number) => number;

/** The minutes east of UTC of `Z`, `UTC`, `+02`, `-0330` or `GMT+2:00`. */
export function parseOffset(text: string): number | undefined {
  if (/^(?:z|utc?|gmt)$/i.test(text)) return 0;
  const match = /^(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?$/i.exec(text);
  if (!match || Number(match[2]) > 14) return undefined;
  return (match[1] === "-" ? -1 : 1) * (Number(match[2]) * 60 + Number(match.at(3) ?? 0));
}

/** Told of a reading that names no single instant, with the instant that is taken for it. */
export type ClockChange = (time: number, kind: "skipped" | "repeated") => void;

/** A reading that clocks show twice is the earlier instant; one that they skip moves forward. */
export function zoneNamed(name = "UTC", onChange?: ClockChange): Zone {
  const fixed = parseOffset(name);
  if (fixed !== undefined) return (clock) => clock - fixed * MINUTE;
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
  } catch {
    throw badOption("timeZone", name, 'a zone such as "Europe/Paris", "UTC" or "+02:00"');
  }
  const offsetAt = (time: number): number => Math.round(tzOffset(name, new Date(time)) * MINUTE);
  // Asking for an offset takes microseconds, and it changes on few days.
  const daily = new Map<number, number>();
  const offsetOnDay = (day: number): number => {
    const offset = daily.get(day) ?? offsetAt(day * DAY);
    daily.set(day, offset);
    return offset;
  };
  return (clock) => {
    const day = Math.floor(clock / DAY);
    const [before, after] = [offsetOnDay(day - 1), offsetOnDay(day + 2)];
    if (before === after) return clock - before;
    const [isBefore, isAfter] = [before, after].map(
      (offset) => offsetAt(clock - offset) === offset,
    );
    if (isBefore === isAfter) onChange?.(clock - before, isBefore ? "repeated" : "skipped");
    return clock - (isAfter && !isBefore ? after : before);
  };
}
