const DAY = 86_400;
const LONGEST_DURATION = 60;

const NAMES_BY_SECONDS: readonly (readonly [number, string])[] = [
  [1e-9, "ns nsec nanosecond nanoseconds"],
  [1e-6, "µs μs us usec microsecond microseconds"],
  [1e-3, "ms msec millisecond milliseconds"],
  [1, "s sec secs second seconds"],
  [60, "min m mins minute minutes"],
  [3600, "h hr hrs hour hours"],
  [DAY, "d day days"],
  [7 * DAY, "week weeks"],
];

/** The seconds in each unit of time, under each of its spellings. */
export const SECONDS_IN: ReadonlyMap<string, number> = new Map(
  NAMES_BY_SECONDS.flatMap(([seconds, names]) => names.split(" ").map((name) => [name, seconds])),
);

/** Days as Slurm, Python, pandas and PostgreSQL write them. Padded hours are a PCI domain. */
const CLOCK =
  /^(?:(\d+)-|(-?\d+) days?,? \+?|(-))?(\d\d?|[1-9]\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?$/;
const ISO =
  /^P(?=.)(?:(\d+)W)?(?:([\d.]+)D)?(?:T(?=.)(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;
const ISO_SECONDS = [7 * DAY, DAY, 3600, 60, 1];
const TERM = /(\d+(?:\.\d+|,\d+)?) ?([a-zµμ]+),? ?/gy;

/**
 * The seconds in `1-02:03:04`, `03:04.500`, `0 days 00:01:00`, `1 day, 0:01:00`, `1m30.5s` or
 * `PT1M30S`; NaN for anything else. A bare `03:04` may count minutes or hours first, so it is NaN
 * unless `pairStartsWith` says which.
 */
export function parseDuration(text: string, pairStartsWith?: "minutes" | "hours"): number {
  if (text.length > LONGEST_DURATION) return NaN;
  const clock = CLOCK.exec(text);
  if (clock) return toNanosecond(clockSeconds(clock, pairStartsWith));
  const size = text.replace(/^-/, "");
  const seconds = size.startsWith("P") ? isoSeconds(size) : sumOfTerms(size);
  return toNanosecond(size === text ? seconds : -seconds);
}

function clockSeconds(match: RegExpExecArray, pairStartsWith?: "minutes" | "hours"): number {
  const groups: readonly (string | undefined)[] = match;
  const [, slurmDays, namedDays, minus, first, second, third, fraction] = groups;
  const days = slurmDays ?? namedDays;
  const leading = (third ?? days) ? "hours" : fraction ? "minutes" : pairStartsWith;
  if (leading === undefined || (days && (Number(first) > 23 || (fraction && !third)))) return NaN;
  const pair = Number(first) * 60 + Number(second);
  const whole = leading === "hours" ? pair * 60 + Number(third ?? 0) : pair;
  const seconds = Number(days ?? 0) * DAY + whole + Number(`0.${fraction?.slice(1) ?? 0}`);
  return minus ? -seconds : seconds;
}

/** Years and months have no fixed length, so they are not read. */
function isoSeconds(text: string): number {
  const match = ISO.exec(text.replace(",", "."));
  if (!match) return NaN;
  return ISO_SECONDS.reduce((sum, size, at) => sum + size * Number(match.at(at + 1) ?? 0), 0);
}

/** Each unit is smaller than the one before, as in `1h 2m 3s`. */
function sumOfTerms(text: string): number {
  let [sum, lastSize, length] = [0, Infinity, 0];
  for (const [term, count, unit] of text.matchAll(TERM)) {
    const size = SECONDS_IN.get(unit);
    // A comma before three digits may set off thousands, unless a larger unit takes those.
    if (size === undefined || size >= lastSize || (length === 0 && /,\d{3}$/.test(count))) {
      return NaN;
    }
    sum += Number(count.replace(",", ".")) * size;
    [lastSize, length] = [size, length + term.length];
  }
  return length > 0 && length === text.length ? sum : NaN;
}

/** Takes off the error of adding binary fractions, so that `1m30.1s` is 90.1. */
function toNanosecond(seconds: number): number {
  return Number.isInteger(seconds) ? seconds : Number(seconds.toFixed(9));
}
