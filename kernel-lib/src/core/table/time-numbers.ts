import { fromEpoch, parseTime } from "../time/parse";
import { DAY, type Zone } from "../time/zones";

/** What the bare numbers of a time column count. */
export interface NumberFormat {
  readonly name: string;
  /** NaN for a number that is no time in this format. */
  readonly convert: (count: number) => number;
  readonly warning?: string;
  /** Set if the numbers may be dates that cannot be read with certainty. */
  readonly doubt?: string;
}

const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const [EARLIEST, LATEST] = [Date.UTC(1973, 2, 3), Date.UTC(2100, 0)];
const SAMPLED = 200;

const MONTH_AND_DAY = "(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])";
/** `240301`, `2403011405`, `202403`, `2024`, `20240301.1405`, `1032024`, and a stamp to the millisecond. */
const DATE_LIKE = new RegExp(
  `^(?:[1-3]\\d${MONTH_AND_DAY}(?:[0-2]\\d[0-5]\\d(?:[0-5]\\d)?)?|20[0-3]\\d(?:\\.?(?:0[1-9]|1[0-2]?))?` +
    `|20\\d\\d${MONTH_AND_DAY}(?:\\.\\d+|\\d{9,12})?|[0-3]?\\d[0-3]\\d20[0-3]\\d)$`,
);

/**
 * Numbers count from 1970, unless most of them make more sense as dates. `countAt` is NaN for the
 * rows that have text.
 */
export function numberFormat(
  length: number,
  countAt: (row: number) => number,
  zone: Zone,
  extraDays: number,
): NumberFormat {
  const sample: number[] = [];
  const step = Math.ceil(length / SAMPLED);
  for (let row = 0; row < length; row += Number.isNaN(countAt(row)) ? 1 : step) {
    if (!Number.isNaN(countAt(row))) sample.push(countAt(row));
  }
  const most = (test: (count: number) => boolean): boolean =>
    sample.length > 0 && 2 * sample.filter(test).length >= sample.length;

  const fromDigits = (count: number): number =>
    /^(?:(?:19|20)\d{6}(?:\d{4}|\d{6})?|20\d{8})$/.test(String(count))
      ? parseTime(String(count).replace(/^(\d{8})(?=\d)/, "$1T"), zone).dmy
      : NaN;
  if (most((count) => !Number.isNaN(fromDigits(count))))
    return { name: "digits such as 20200301", convert: fromDigits };

  const isDayNumber = (count: number): boolean => count + extraDays > 36_500 && count < 60_000;
  // A count of seconds from the start of a run passes through that range too.
  const isStray = (count: number): boolean => count <= 0 || count > 1e6;
  if (most(isDayNumber) && sample.every((count) => isDayNumber(count) || isStray(count))) {
    return {
      name: "spreadsheet day numbers",
      convert: (days) =>
        isDayNumber(days)
          ? zone(SPREADSHEET_EPOCH + Math.round(((days + extraDays) * DAY) / 1000) * 1000)
          : NaN,
      warning: `The times were read as a spreadsheet's day numbers, in which ${43_831 - extraDays} is 2020-01-01.`,
    };
  }

  const isUsual = (count: number): boolean => {
    const time = fromEpoch(count);
    return time > Date.UTC(1990, 0) && time < Date.UTC(2036, 0);
  };
  const name = "epoch counts";
  if (
    !sample.some(isUsual) &&
    sample.length > 0 &&
    sample.every((count) => DATE_LIKE.test(String(count)))
  ) {
    const year = new Date(fromEpoch(sample[0])).getUTCFullYear();
    const doubt =
      `looks like a date in digits, but not in a form that is certain, and as a count from 1970 ` +
      `it is in ${year}. Write it as 2020-03-01 14:00 or 20200301.`;
    return { name, convert: fromEpoch, doubt };
  }
  // Among real times, 0 stands for "never", and a short count has lost digits.
  const hasRealTimes = most(isUsual) || sample.length === 0;
  const convert = (count: number): number => {
    const time = fromEpoch(count);
    return hasRealTimes && (time < EARLIEST || time > LATEST) ? NaN : time;
  };
  // As R's dates and pandas' periods are stored.
  if (!sample.every((count) => Number.isInteger(count) && count > 10_000 && count < 36_500)) {
    return { name, convert };
  }
  const warning =
    "The times were read as seconds since 1970. If they count days, write them as dates.";
  return { name, convert, warning };
}
