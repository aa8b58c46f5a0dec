import { FleetlensError } from "../error";
import { formatCount } from "../format";
import { theOption } from "../options";

/** Ends a warning that any result must repeat. */
export const NO_ALL_CLEAR = "so this is no all-clear.";

/** For a verdict that has no room for the warnings themselves. */
export const NOT_ALL_READ: string = `Not everything was read, ${NO_ALL_CLEAR}`;

/** Leaving rows out is advised only where it leaves a table to speak of. */
export function remedyForBad(
  what: "rows" | "cells",
  bad: number,
  good: number,
  canSkip = true,
): string {
  if (bad > good && bad > 1)
    return `Most ${what} cannot be read, so correct the file or how it is written.`;
  return canSkip && bad <= good
    ? `Correct it, or leave out such ${what} with ${theOption("skipBadRows")}.`
    : "Correct it.";
}

export function mostlyUnread(file: string, bad: number, good: number): string {
  const share = `${formatCount(bad)} of ${formatCount(bad + good)}`;
  return `Most rows could not be read in ${file} (${share}), ${NO_ALL_CLEAR}`;
}

export function barsAllClear(warning: string): boolean {
  return warning.endsWith(NO_ALL_CLEAR);
}

/** For a command whose status 0 would be an all-clear. */
export function refuseAllClear(notes: readonly string[], flag = "--fail-on"): void {
  if (!notes.some(barsAllClear)) return;
  throw new FleetlensError(`Too much was not read, so ${flag} has no answer. See the warnings.`);
}
