import { parseClock, type ClockReading } from "./clock";
import { instantWith } from "./suffix";
import type { Zone } from "./zones";

/** A text's instant if days come before months, and if they come after; NaN where it is none. */
export interface TimeReading {
  readonly dmy: number;
  readonly mdy: number;
}

const NO_TIME: TimeReading = { dmy: NaN, mdy: NaN };
const LONGEST_TIME = 80;

const YEAR_FIRST = /^(\d{4})[-/._](\d\d?)[-/._](\d\d?)(?!\d)/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?=$|[t _-])/i;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)/;
const DAY_MONTH =
  /^(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})[.,]?[ /-]?(\d{4}(?!\d)|\d\d(?![\d:]))/i;
const MONTH_DAY = /^([a-z]{3,9})\.?[ -](\d\d?)(?:st|nd|rd|th)?,?[ -](\d{4})(?!\d)/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
/** As `date` prints it, with the year last. */
const UNIX_DATE = /^([a-z]{3} \d\d?|\d\d?\.? [a-z]{3}) (\d\d:.*) (\d{4})$/i;
const JOINER = /^(?:t|,? (?:at |- )?|_+|--?|:)/i;

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );

/** Reads a date with an optional time of day and offset. `Date.parse` would guess, in local time. */
export function parseTime(cell: string, zone: Zone): TimeReading {
  if (cell.length > LONGEST_TIME) return NO_TIME;
  let match = YEAR_FIRST.exec(cell) ?? COMPACT.exec(cell);
  if (match) return either(instant(match[1], Number(match[2]), match[3], match, zone));

  const text = cell.replace(/\s+/g, " ").replace(WEEKDAY, "").replace(UNIX_DATE, "$1 $3 $2");
  if ((match = YEAR_LAST.exec(text))) {
    const [, first, second, year] = match;
    return {
      dmy: instant(year, Number(second), first, match, zone),
      mdy: instant(year, Number(first), second, match, zone),
    };
  }
  if ((match = DAY_MONTH.exec(text))) {
    return either(instant(match[3], monthNamed(match[2]), match[1], match, zone));
  }
  if ((match = MONTH_DAY.exec(text))) {
    return either(instant(match[3], monthNamed(match[1]), match[2], match, zone));
  }
  return NO_TIME;
}

function either(time: number): TimeReading {
  return { dmy: time, mdy: time };
}

/** From 1 for January; 0 for a word that is no month. */
export function monthNamed(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** The instant of a matched date and of whatever follows it. */
function instant(
  year: string,
  month: number,
  day: string,
  date: RegExpExecArray,
  zone: Zone,
): number {
  // As in POSIX, the two-digit years run from 1969 to 2068.
  const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const start = midnight(century + Number(year), month, Number(day));
  if (Number.isNaN(start)) return NaN;
  const rest = date.input.slice(date[0].length).replace(/\s+/g, " ");
  if (rest === "") return zone(start);

  const joiner = JOINER.exec(rest)?.[0];
  const clock = joiner === undefined ? undefined : parseClock(rest.slice(joiner.length));
  if (joiner === undefined || !clock) return NaN;
  const { sinceMidnight, suffix, hasMinutes } = clock;
  // The number may count the runs of a day, or be the minutes of a date that has no year.
  const isLoneDigit = /^[_-]+\d(?!\d)/.test(rest);
  if (!hasMinutes && (year.length === 2 || joiner === ":" || isLoneDigit)) return NaN;
  if (joiner === ":" && year.length === 2) return NaN;
  if (suffix === "") return zone(start + sinceMidnight);
  return mayBeLastPart(rest, clock) ? NaN : instantWith(suffix, start + sinceMidnight, zone);
}

/** Whether what looks like an offset may be one more part of a stamp, as in `_14-05-30-12`. */
function mayBeLastPart(text: string, { suffix, hasMinutes, hasColons }: ClockReading): boolean {
  if (text.at(-suffix.length - 1) === " ") return false;
  if (!hasMinutes) return /^-\d+$/.test(suffix);
  const isStamp = /^[_:-]/.test(text) && !/:\d\d:/.test(text);
  const isDashed = !hasColons && /^.\d\d?-/.test(text);
  return (isStamp || isDashed) && /^-\d\d?$/.test(suffix);
}

export function midnight(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  const exists = year >= 1900 && month >= 1 && month <= 12 && day >= 1;
  return exists && (day <= 28 || time < Date.UTC(year, month)) ? time : NaN;
}

/** Epoch seconds, milliseconds, microseconds or nanoseconds: after 1973 their sizes never meet. */
export function fromEpoch(count: number): number {
  const size = Math.abs(count);
  if (size < 1e11) return Math.round(count * 1000);
  if (size < 1e14) return Math.round(count);
  if (size < 1e17) return Math.round(count / 1e3);
  return size < 1e20 ? Math.round(count / 1e6) : NaN;
}
