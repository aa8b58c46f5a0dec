import { FleetlensError } from "../../core/error";
import { formatMinute } from "../../core/format";
import { checkOptions, isText, required, rule, type Rule } from "../../core/options";
import type { Acknowledgement } from "../../core/telling/news";
import { readTimeOption, type TimeOption } from "../../core/time/option";

export interface AcknowledgeOptions {
  readonly reason: string;
  /** A date alone means the start of that day, in UTC. */
  readonly until: TimeOption;
}

export const aReason: Rule = rule(
  "a few words on why",
  (value) => isText(value) && value.trim() !== "",
);
const anEnd = rule('a date, such as "2030-03-01"', () => true);

export function acknowledgementFrom(options: AcknowledgeOptions): Acknowledgement {
  checkOptions(options, { reason: required(aReason), until: required(anEnd) });
  return { reason: options.reason.trim(), until: new Date(readTimeOption("until", options.until)) };
}

export function checkNotPassed({ until }: Acknowledgement, now: Date): void {
  if (until <= now)
    throw new FleetlensError(`The end, ${formatMinute(+until)}, has passed. Give a later one.`);
}
