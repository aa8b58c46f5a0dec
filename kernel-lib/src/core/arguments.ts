import { FleetlensError } from "./error";
import { isRecord, rule, type Rule } from "./options";

/**
 * Refuses an argument of the wrong kind, which a script or a cell typed `any` can pass. It would
 * otherwise fail far from the call, with a TypeError that reads like a bug of ours.
 */
export function checkArgument(caller: string, value: unknown, { expected, accepts }: Rule): void {
  if (accepts(value)) return;
  const hint = hasFields(value, ["then"]) ? " It was given a promise: put await before that." : "";
  throw new FleetlensError(`${caller} takes ${expected}.${hint}`);
}

/** A rule for one of the library's own objects, which it knows by a few of its fields. */
export function objectWith(expected: string, ...fields: string[]): Rule {
  return rule(expected, (value) => hasFields(value, fields));
}

function hasFields(value: unknown, fields: readonly string[]): boolean {
  return isRecord(value) && fields.every((field) => value[field] !== undefined);
}
