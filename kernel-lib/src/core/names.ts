import { distance } from "fastest-levenshtein";
import { FleetlensError, quote, type Place } from "./error";

// A fixed locale, so that the order is the same on every machine.
// Making it takes some milliseconds, which `fleetlens --help` is spared.
let collator: Intl.Collator | undefined;

/** Orders `dahu-2` before `dahu-10`. Names that differ, such as `7` and `007`, never tie. */
export function compareNaturally(a: string, b: string): number {
  return (
    (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b) ||
    (a < b ? -1 : Number(a > b))
  );
}

const NAMES_LISTED = 8;

/** The first few names, quoted, and a count of the rest. */
export function listNames(names: readonly string[]): string {
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : "";
  return names.slice(0, NAMES_LISTED).map(quote).join(", ") + more;
}

/** An error for a name that is not among `known`, which offers the nearest ones. */
export function unknownName(
  kind: string,
  given: unknown,
  known: readonly string[],
  place?: Place,
): FleetlensError {
  // A script may pass anything for a name.
  const name = String(given);
  const typed = name.toLowerCase().slice(0, 200);
  const remoteness = (candidate: string): number => {
    const lower = candidate.toLowerCase();
    return distance(typed, lower) / (lower.includes(typed) ? 100 : 1);
  };
  const nearest = known
    .map((candidate) => ({ candidate, remoteness: remoteness(candidate) }))
    .sort((a, b) => a.remoteness - b.remoteness)
    .map(({ candidate }) => candidate);
  const remedy = nearest.length > 0 ? ` Nearest first, there are: ${listNames(nearest)}.` : "";
  return new FleetlensError(`There is no ${kind} ${quote(name)}.${remedy}`, place);
}

/** One name for several, such as `gpu0, fp64`. Quotes keep different lists from giving the same. */
export function joinKey(names: readonly string[]): string {
  return names.map((name) => (/[,"]/.test(name) ? JSON.stringify(name) : name)).join(", ");
}

/** `cn013` is the stem `cn` and the number 13. The number is NaN if the name ends in none. */
export function splitNumber(name: string): [stem: string, number: number] {
  const digits = name.match(/\d+/g)?.at(-1) ?? "";
  return name.endsWith(digits)
    ? [name.slice(0, name.length - digits.length), parseInt(digits)]
    : [name, NaN];
}
