import { MINUTE } from "./zones";

/** A time of day, and what follows it. */
export interface ClockReading {
  readonly sinceMidnight: number;
  /** The zone or offset, or "". */
  readonly suffix: string;
  readonly hasMinutes: boolean;
  /** Whether colons part it, as they do not in the stamp of a file's name. */
  readonly hasColons: boolean;
}

/** Each gives hours, minutes, seconds and a fraction. The first that fits holds. */
const SPELLINGS = [
  /^(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+)|:(\d{3})(?!\d))?)?/,
  /^(\d\d?)-(\d\d)(?:-(\d\d)(?:[.,](\d+)|[-_](\d{3}|\d{6})(?![\d:]))?)?/,
  /^(\d\d?)_(\d\d)(?:_(\d\d)(?:[.,](\d+)|_(\d{3}|\d{6})(?!\d))?)?/,
  /^(\d\d?)\.(\d\d)(?:\.(\d\d)(?:[.,](\d+))?)?/,
  /^(\d\d?)h(\d\d)(?:m(\d\d)(?:[.,](\d+))?s|m(?![a-z]))?/i,
  /^(\d\d)(\d\d)(?:(\d\d)(?:[.,](\d+)|_(\d{3}|\d{6})(?!\d))?)?/,
  /^(\d\d?)/,
];
const AFTER_DIGITS = /^ ?(?:([ap])\.?m\b\.?)? ?(.*)$/i;

/** Undefined if the text does not start with a time that clocks show. */
export function parseClock(text: string): ClockReading | undefined {
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text);
    if (match) return readingOf(match, text.slice(match[0].length));
  }
  return undefined;
}

function readingOf(match: RegExpExecArray, rest: string): ClockReading | undefined {
  const [whole, hours, minutes = "0", seconds = "0"] = match;
  const fraction = match.at(4) ?? match.at(5) ?? "0";
  const [, half = "", suffix = ""] =
    rest === "Z" ? ["", "", rest] : (AFTER_DIGITS.exec(rest) ?? []);
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  const isEndOfDay = hour === 24 && Number(minutes + seconds + fraction) === 0;
  if (Number(hours) > (half ? 12 : 23) && !isEndOfDay) return undefined;
  if (Number(minutes) > 59 || Number(seconds) > 60) return undefined;
  const milliseconds = Math.round(Number(`${seconds}.${fraction}`) * 1000);
  return {
    sinceMidnight: (hour * 60 + Number(minutes)) * MINUTE + milliseconds,
    suffix,
    hasMinutes: match.at(2) !== undefined || half !== "",
    hasColons: whole.includes(":"),
  };
}
