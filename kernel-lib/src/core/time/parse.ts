import { MINUTE, parseOffset, type Zone } from "./zones";

/** A text's instant if days come before months, and if they come after; NaN where it is none. */
export interface TimeReading {
  readonly dmy: number;
  readonly mdy: number;
}

const NO_TIME: TimeReading = { dmy: NaN, mdy: NaN };
const LONGEST_TIME = 80;

const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?=$|[t _-])/i;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)/;
const DAY_MONTH = /^(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})[.,]?[ /-]?(\d{4}|\d\d)(?![\d:])/i;
const MONTH_DAY = /^([a-z]{3,9})\.?[ -](\d\d?)(?:st|nd|rd|th)?,?[ -](\d{4})(?!\d)/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
/** As `date` prints it, with the year last. */
const UNIX_DATE = /^([a-z]{3} \d\d?) (\d\d:.*) (\d{4})$/i;
const CLOCK =
  /^(?:t|,? (?:at )?|[_-])(\d\d?)(?:[:h]?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.?m\.?)? ?(.*)$/i;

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

function monthNamed(name: string): number {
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

  const match = CLOCK.exec(rest);
  if (!match) return NaN;
  const [, hours, minutes = "0", seconds = "0", fraction = "0", half = "", suffix] = match;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  const isEndOfDay = hour === 24 && Number(minutes + seconds + fraction) === 0;
  if (Number(hours) > (half ? 12 : 23) && !isEndOfDay) return NaN;
  if (Number(minutes) > 59 || Number(seconds) > 60) return NaN;
  const milliseconds = Math.round(Number(`${seconds}.${fraction}`) * 1000);
  const clock = start + (hour * 60 + Number(minutes)) * MINUTE + milliseconds;
  return suffix === "" ? zone(clock) : clock - offsetOf(suffix) * MINUTE;
}

function midnight(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  const exists = year >= 1000 && month >= 1 && month <= 12 && day >= 1;
  return exists && (day <= 28 || time < Date.UTC(year, month)) ? time : NaN;
}

/** In hours. Those that several zones share, such as CST, IST and BST, are left out. */
const ABBREVIATIONS = new Map(
  Object.entries({ WET: 0, WEST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, JST: 9, KST: 9 }).concat(
    Object.entries({ EST: -5, EDT: -4, MST: -7, MDT: -6, PST: -8, PDT: -7 }),
  ),
);

function offsetOf(suffix: string): number {
  // A zone's name after an offset adds nothing: `+0100 CET`, `+01:00[Europe/Paris]`.
  const offset = suffix.replace(/(?<=\d)(?: [A-Z]{3,5}| \(.*\)|\[.*\])$/, "");
  return parseOffset(offset) ?? (ABBREVIATIONS.get(suffix) ?? NaN) * 60;
}

/** Epoch seconds, milliseconds, microseconds or nanoseconds: after 1973 their sizes never meet. */
export function fromEpoch(count: number): number {
  const size = Math.abs(count);
  if (size < 1e11) return Math.round(count * 1000);
  if (size < 1e14) return Math.round(count);
  if (size < 1e17) return Math.round(count / 1e3);
  return size < 1e20 ? Math.round(count / 1e6) : NaN;
}
