import { quote } from "../error";
import { theOption } from "../options";
import { parseClock } from "../time/clock";
import { monthNamed } from "../time/parse";
import { isSharedAbbreviation } from "../time/suffix";
import { DAY } from "../time/zones";
import { isMissing } from "./cell-looks";

const EXAMPLES = "Times look like 2020-03-01T14:00:00Z, 1 Mar 2020 or 1583071200.";
/** As syslog and Slurm's relative format write them. */
const NO_YEAR = /^(?:[a-z]{3,6}(?: +\d\d?)?|\d\d? [a-z]{3}|\d\d\/\d\d)[ -]\d\d:\d\d(?::[\d.]+)?$/i;

/** Why a cell is no time in either order of day and month. */
export function whyNoTime(text: string): string {
  if (text === "") return "The time is missing.";
  const start = `${quote(text)} is not a time`;
  if (isMissing(text)) return `${start}, but stands for a missing one.`;
  const shared = text.split(" ").find(isSharedAbbreviation);
  if (shared) {
    return `${start} that is certain, since several zones are called ${shared}. Name yours with ${theOption("timeZone")}, such as "America/Chicago".`;
  }
  if (NO_YEAR.test(text)) return `${start}, since it has no year. ${EXAMPLES}`;
  if (text.includes(":") && parseClock(text)?.suffix === "") {
    return `${start}, since it has no date. If another column has the date, make that the time column.`;
  }
  return `${start}. ${EXAMPLES}`;
}

const SHORT_DATE = /^(\d\d)(?:([-/.])(\d\d)\2|[ /-]?([a-z]{3,9})[ /-]?)(\d\d)(?!\d)/i;

/** Watches dates such as `24-03-01` and `24-Mar-01` for signs that the year is first, not last. */
export class YearFirstWatch {
  private isPossible = true;
  private readonly months = new Set<number>();
  private readonly lastParts = new Set<number>();
  private readonly yearFirst = { least: Infinity, most: -Infinity };
  private readonly yearLast = { least: Infinity, most: -Infinity };

  /** Among a few dates that lie far apart, a pattern may be chance, and is never "likely". */
  constructor(private readonly isSparse = false) {}

  /** From then on it need not see any more dates. */
  get isRuledOut(): boolean {
    return !this.isPossible;
  }

  see(text: string): void {
    if (!this.isPossible) return;
    const match = SHORT_DATE.exec(text) ?? [];
    const [, first, , digits, , last] = match.map(Number);
    const name = match.at(4);
    const month = name === undefined ? digits : monthNamed(name);
    this.isPossible = month <= 12 && last >= 1 && last <= 31;
    const widen = (span: typeof this.yearFirst, year: number, day: number): void => {
      const date = Date.UTC(2000 + year, month - 1, day) / DAY;
      span.least = Math.min(span.least, date);
      span.most = Math.max(span.most, date);
    };
    this.months.add(month);
    this.lastParts.add(last);
    widen(this.yearFirst, first, last);
    widen(this.yearLast, last, first);
  }

  /** "likely" if the dates lie closer together so, and "possible" if one date is the later for it. */
  get verdict(): "likely" | "possible" | undefined {
    const { yearFirst, yearLast } = this;
    if (!this.isPossible || yearFirst.least === Infinity) return undefined;
    const gain = yearLast.most - yearLast.least - (yearFirst.most - yearFirst.least);
    // So do those of a run on the 15th of each month, which has more months than years.
    if (gain > 0)
      return this.isSparse || this.months.size > this.lastParts.size ? "possible" : "likely";
    return gain === 0 && yearFirst.most > yearLast.most ? "possible" : undefined;
  }
}
